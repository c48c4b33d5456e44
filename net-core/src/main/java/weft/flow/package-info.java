/** A {@link weft.flow.Flow} is a graph of blocking steps, through which many inputs pass at once. */
package weft.flow;

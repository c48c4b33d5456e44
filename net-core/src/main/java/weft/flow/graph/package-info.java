/** Decides which step may run in which epoch. It knows nothing of the hub, or of values. */
package weft.flow.graph;

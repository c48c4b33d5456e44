/** Puts the steps, the scheduler and the connections together, for tasklets and plain threads. Not part of the API. */
package weft.http.engine;

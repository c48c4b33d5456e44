/**
 * Puts the steps, the scheduler and the connections together, for tasklets and plain threads. Not part of the API.
 *
 * <p>Thread-safe, except for what belongs to one list or one body.
 */
package weft.http.engine;

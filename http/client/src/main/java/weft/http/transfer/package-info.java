/**
 * Downloads and event streams, which may outlast many connections. They use the public API alone. Not part of the API.
 *
 * <p>Each is for one reader, but any thread may close an event stream.
 */
package weft.http.transfer;

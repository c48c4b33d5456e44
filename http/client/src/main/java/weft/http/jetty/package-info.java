/**
 * Jetty, moved onto a hub. Not part of the API.
 *
 * <p>Jetty parses HTTP/1, and does HTTP/2 and TLS. Its executor and scheduler are one tasklet, the {@link
 * weft.http.jetty.Pump}, and its sockets are on the hub's selector, so it has no thread of its own.
 */
package weft.http.jetty;

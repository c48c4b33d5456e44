/**
 * Jetty, moved onto a hub. Not part of the API.
 *
 * <p>Jetty parses HTTP/1, packs HTTP/2's headers and does TLS. Its executor and scheduler are one tasklet, the {@link
 * weft.http.jetty.HubExecutor}, and its sockets are on the hub's selector, so it has no thread of its own. HTTP/2's frames and
 * streams are done here, since Jetty's session drops what has arrived when its connection ends.
 */
package weft.http.jetty;

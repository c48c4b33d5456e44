/**
 * Jetty on the hub, and one exchange on a connection. Jetty's executor and scheduler are one tasklet, so it has no
 * thread. Not part of the API.
 *
 * <p>Confined to one hub, except where a member says that it is thread-safe.
 */
package weft.http.wire;

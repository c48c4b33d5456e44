/**
 * HTTP/2's frames and streams, with Jetty's HPACK encoder. Not part of the API.
 *
 * <p>Confined to one hub.
 */
package weft.http.wire.http2;

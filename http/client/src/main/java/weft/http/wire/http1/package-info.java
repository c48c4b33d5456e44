/**
 * HTTP/1, with Jetty's parser and generator. Not part of the API.
 *
 * <p>Confined to one hub.
 */
package weft.http.wire.http1;

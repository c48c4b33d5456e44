/** HTTP/1, with Jetty's parser and generator. Not part of the API. */
package weft.http.wire.http1;

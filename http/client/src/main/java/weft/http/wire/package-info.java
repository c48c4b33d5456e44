/** Jetty on the hub, and one exchange on a connection. Jetty's executor and scheduler are one tasklet, so it has no thread. Not part of the API. */
package weft.http.wire;

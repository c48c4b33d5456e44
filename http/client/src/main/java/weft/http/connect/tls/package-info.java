/** A server's name in TLS, and plain words for a handshake that has failed. Not part of the API. */
package weft.http.connect.tls;

/** Finds a connection for each request: look-ups, connecting, proxies, TLS, the pool and outages. Not part of the API. */
package weft.http.connect;

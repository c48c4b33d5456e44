/**
 * Finds a connection for each request: look-ups, connecting, proxies, TLS, the pool and outages. Not part of the API.
 *
 * <p>Confined to one hub, except where a member says that it is thread-safe.
 */
package weft.http.connect;

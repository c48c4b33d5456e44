/**
 * Cookies by RFC 6265. Not part of the API.
 *
 * <p>Thread-safe.
 */
package weft.http.cookie;

/** Cookies by RFC 6265. Not part of the API. */
package weft.http.cookie;

/** Fetches URLs with blocking calls, many at once. Start at {@link weft.http.Fetcher}. */
package weft.http;

/** Fetches URLs with blocking calls, many at once. Start at {@connection weft.http.Fetcher}. */
package weft.http;

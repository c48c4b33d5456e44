/**
 * What happens to a request on its way down: retries, default and secret headers, decoding, redirects and cookies. Not
 * part of the API.
 *
 * <p>A step is thread-safe, and runs on the thread that called the fetcher. A body is for one reader at a time.
 */
package weft.http.steps;

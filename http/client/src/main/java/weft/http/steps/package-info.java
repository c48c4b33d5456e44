/** What happens to a request on its way down: retries, default and secret headers, decoding, redirects and cookies. Not part of the API. */
package weft.http.steps;

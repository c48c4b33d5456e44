/** The JDK's HttpURLConnection, on a fetcher's public API. Not part of the API. */
package weft.http.jdk.url;

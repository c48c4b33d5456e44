/** The JDK's HttpURLConnection, on a fetcher. Not part of the API. */
package weft.http.jdk.url;

/**
 * The JDK's HttpURLConnection, on a fetcher. Not part of the API.
 *
 * <p>A connection is for one thread at a time, but any thread may disconnect it.
 */
package weft.http.jdk.url;

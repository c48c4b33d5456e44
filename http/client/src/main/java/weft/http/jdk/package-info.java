/**
 * The JDK's HttpClient, on a fetcher. Not part of the API.
 *
 * <p>Thread-safe, as the JDK's client is.
 */
package weft.http.jdk;

/** The JDK's HttpClient, on a fetcher. Not part of the API. */
package weft.http.jdk;

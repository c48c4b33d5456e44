/** A fetcher's meters and observations, for Micrometer. Only this package needs that optional library. All of it is thread-safe. */
package weft.http.micrometer;

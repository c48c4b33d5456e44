/** What Weft's other modules need of a fetcher's builder. Not part of the API. */
package weft.http.internal;

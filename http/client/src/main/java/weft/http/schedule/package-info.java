/** The one per-host scheduler, and what feeds it from a list or a crawl. Not part of the API. */
package weft.http.schedule;

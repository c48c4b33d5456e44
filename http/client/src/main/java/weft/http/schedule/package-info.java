/**
 * The one per-host scheduler, and what feeds it from a list or a crawl. Not part of the API.
 *
 * <p>The scheduler is thread-safe, and its lock guards its hosts and tickets. The rest is confined to one hub.
 */
package weft.http.schedule;

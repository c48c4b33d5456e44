package weft.http;

/**
 * One server-sent event, from {@link Fetcher#events}.
 *
 * @param type "message", unless the server names another
 * @param id the last one that the server has set, or empty
 * @param afterReconnect whether this is the first event of a later connection. A server that sets no ids, or ignores
 *     {@code Last-Event-ID}, may repeat or skip events from here on
 */
public record ServerEvent(String type, String data, String id, boolean afterReconnect) {}

package weft.store.records;

import weft.store.secrets.ShownRows;

/**
 * What the records say of the request that all rows share.
 *
 * @param bodyCheck a hash of the body's template, or empty
 */
public record RecordedRequest(String method, String bodyCheck, ShownRows shown) {
    /** Empty for those that only ask. */
    String recordedMethod() {
        return method.equals("GET") || method.equals("HEAD") ? "" : method;
    }
}

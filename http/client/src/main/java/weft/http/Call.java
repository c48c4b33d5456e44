package weft.http;

import weft.http.url.Url;
import weft.hub.Fiber;

/**
 * One request, on its way down the steps.
 *
 * @param fiber the tasklet that waits for it
 * @param publicOnly whether a public server sent us here, so that only a public address may be connected to
 * @param maxBodySize in decoded bytes
 */
record Call(Url url, Fiber fiber, Journal journal, boolean publicOnly, long maxBodySize) {
    Call redirectedTo(Url target, boolean fromPublic) {
        return new Call(target, fiber, journal, publicOnly || fromPublic, maxBodySize);
    }
}

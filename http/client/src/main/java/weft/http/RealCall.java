package weft.http;

import org.eclipse.jetty.http.HttpFields;
import weft.http.memory.MemoryBudget.Reservation;
import weft.http.url.Url;

/** What is inside a {@code Call}: one request, and the fetch and the attempt that it is a part of. */
record RealCall(RealRequest request, Url target, Guards guards, Fetch fetch, Attempt attempt) {
    /**
     * What all the requests of one fetch share.
     *
     * @param maxBodySize in decoded bytes
     */
    record Fetch(Caller caller, TrailRecorder trail, long maxBodySize, Reservation memory) {}

    /**
     * @param sentByPublicServer whether a redirect from the internet has led here
     * @param leftOrigin whether some redirect on the way here has led to another origin
     * @param privateOnly whether it has secrets that must not cross the internet, since they are in clear text
     */
    record Guards(boolean sentByPublicServer, boolean leftOrigin, boolean privateOnly) {
        static final Guards NONE = new Guards(false, false, false);
    }

    Caller caller() {
        return fetch.caller;
    }

    TrailRecorder trail() {
        return fetch.trail;
    }

    long maxBodySize() {
        return fetch.maxBodySize;
    }

    Reservation memory() {
        return fetch.memory;
    }

    TimeBudget time() {
        return attempt.time();
    }

    /** Whether only a public address may be connected to. */
    boolean publicOnly() {
        return guards.sentByPublicServer || request.has(RealRequest.Option.PUBLIC_ONLY);
    }

    /** For another request to the same URL. */
    RealCall withRequest(RealRequest other) {
        return new RealCall(other, target, guards, fetch, attempt);
    }

    RealCall withFields(HttpFields fields) {
        return withRequest(request.withFields(fields));
    }

    RealCall withPrivateOnly() {
        return new RealCall(
                request, target, new Guards(guards.sentByPublicServer, guards.leftOrigin, true), fetch, attempt);
    }

    /** For a step that has chosen another URL. */
    RealCall movedTo(RealRequest other, Url url) {
        trail().moved(url);
        return new RealCall(other, url, guards, fetch, attempt);
    }

    /** The next hop. */
    RealCall redirected(RealRequest next, Url location, boolean byPublicServer) {
        trail().redirected(location);
        boolean leaves = guards.leftOrigin || !target.sharesSecretsWith(location);
        return new RealCall(next, location, new Guards(publicOnly() || byPublicServer, leaves, false), fetch, attempt);
    }

    /** The same call, with its time afresh and no cookies. */
    RealCall retried() {
        return new RealCall(request, target, guards, fetch, new Attempt(time().renewed()));
    }

    /** For one of several requests that a step sends at once, each of which goes its own way. */
    RealCall forked() {
        Fetch own = new Fetch(fetch.caller, trail().forkedAt(target), fetch.maxBodySize, fetch.memory);
        return new RealCall(request, target, guards, own, attempt.forked());
    }
}

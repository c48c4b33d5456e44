package weft.http.call;

import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import weft.http.url.Url;

/** What is inside a {@code Call}: one request, and the fetch and the attempt that it is a part of. */
public record RealCall(RealRequest request, Url target, Guards guards, Fetch fetch, Attempt attempt) {

    /**
     * What limits where a request, and its secrets, may go.
     *
     * @param sentByPublicServer whether a redirect from the internet has led here
     * @param leftOrigin whether some redirect on the way here has led to another origin
     * @param privateOnly whether it has secrets that must not cross the internet, since they are in clear text
     */
    public record Guards(boolean sentByPublicServer, boolean leftOrigin, boolean privateOnly) {
        public static final Guards NONE = new Guards(false, false, false);
    }

    public Caller caller() {
        return fetch.caller();
    }

    public TrailRecorder trail() {
        return fetch.trail();
    }

    public FetchCancellation cancellation() {
        return fetch.cancellation();
    }

    public long maxBodySize(ReplyHead head) {
        return isEventStream(head) ? fetch.limit().chosen() : fetch.limit().usual();
    }

    public boolean isDecoded(ReplyHead head) {
        return head.fields().contains(HttpHeader.CONTENT_ENCODING) && !request.has(Option.UNDECODED);
    }

    /** Whether this answer is to live for as long as its server sends events. */
    public boolean isEventStream(ReplyHead head) {
        return isReadByCaller() && head.isEventStream();
    }

    public boolean isReadByCaller() {
        return fetch.limit().readByCaller();
    }

    public RetryCount retries() {
        return fetch.retries();
    }

    public TimeBudget time() {
        return attempt.time();
    }

    /** Whether only a public address may be connected to. */
    public boolean publicOnly() {
        return guards.sentByPublicServer || request.has(Option.PUBLIC_ONLY);
    }

    /** For another request to the same URL. */
    public RealCall withRequest(RealRequest other) {
        return new RealCall(other, target, guards, fetch, attempt);
    }

    public RealCall withFields(HttpFields fields) {
        return withRequest(request.withFields(fields));
    }

    public RealCall withPrivateOnly() {
        return new RealCall(
                request, target, new Guards(guards.sentByPublicServer, guards.leftOrigin, true), fetch, attempt);
    }

    /** For a step that has chosen another URL. */
    public RealCall movedTo(RealRequest other, Url url) {
        trail().moved(url);
        return new RealCall(other, url, guards, fetch, attempt);
    }

    /** The next hop. With {@code guardsPrivate}, it may not lead to a private address. */
    public RealCall redirected(RealRequest next, Url location, boolean guardsPrivate) {
        trail().redirected(location);
        boolean leaves = guards.leftOrigin || !target.sharesSecretsWith(location);
        return new RealCall(next, location, new Guards(publicOnly() || guardsPrivate, leaves, false), fetch, attempt);
    }

    /** The same call in a new attempt, with a full time budget and no cookies. */
    public RealCall retried() {
        return new RealCall(request, target, guards, fetch, new Attempt(time().renewed()));
    }

    /** For one of several requests that a step sends at once, each of which goes its own way. */
    public RealCall forked() {
        return new RealCall(request, target, guards, fetch.withTrail(trail().forkedAt(target)), attempt.forked());
    }
}

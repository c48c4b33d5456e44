package weft.http;

import weft.http.FetchException.Code;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;
import weft.hub.Fiber;

/** One request, on its way down the {@linkplain Step steps}. */
public final class Call {
    private final Request request;
    private final Url target;
    private final Journal journal;
    private final boolean publicOnly;
    private final boolean privateOnly;
    private final boolean leftOrigin;

    Call(Request request, Url target, Journal journal, boolean publicOnly) {
        this(request, target, journal, publicOnly, false, false);
    }

    private Call(
            Request request, Url target, Journal journal, boolean publicOnly, boolean privateOnly, boolean leftOrigin) {
        this.request = request;
        this.target = target;
        this.journal = journal;
        this.publicOnly = publicOnly;
        this.privateOnly = privateOnly;
        this.leftOrigin = leftOrigin;
    }

    static Url parse(String url) throws FetchException {
        try {
            return Url.parse(url);
        } catch (InvalidUrlException e) {
            throw new FetchException(Code.INVALID_URL, String.valueOf(e.getMessage()));
        }
    }

    public Request request() {
        return request;
    }

    /** The URL as it is sent, so without a password or a fragment. */
    public String url() {
        return target.toString();
    }

    /** The same call with another request. */
    public Call with(Request other) throws FetchException {
        if (other.url().equals(request.url())) {
            return new Call(other, target, journal, publicOnly, privateOnly, leftOrigin);
        }
        Url moved = parse(other.url());
        journal.moved(moved);
        return new Call(other, moved, journal, publicOnly, privateOnly, leftOrigin);
    }

    /** Has {@code action} run once the request is written, which a new connection can put off. It must not block. */
    public void whenSent(Runnable action) {
        journal.whenSent(action);
    }

    /** The same call, for a tasklet that a step has spawned. */
    Call forkedFor(Fiber other) {
        return new Call(request, target, journal.forkedFor(other, target), publicOnly, privateOnly, leftOrigin);
    }

    /** The next hop. */
    Call redirected(Request next, Url location, boolean byPublicServer) {
        journal.redirected(location);
        boolean leaves = leftOrigin || !target.sharesSecretsWith(location);
        return new Call(next, location, journal, publicOnly() || byPublicServer, false, leaves);
    }

    /** Whether some redirect on the way here has led to another origin. */
    boolean hasLeftOrigin() {
        return leftOrigin;
    }

    Call withPrivateOnly() {
        return new Call(request, target, journal, publicOnly, true, leftOrigin);
    }

    /** Whether it has secrets that must not cross the internet, since they are in clear text. */
    boolean privateOnly() {
        return privateOnly;
    }

    Url target() {
        return target;
    }

    Journal journal() {
        return journal;
    }

    /** The tasklet that waits for it. */
    Fiber fiber() {
        return journal.fiber();
    }

    /** Whether a public server sent us here, so that only a public address may be connected to. */
    boolean publicOnly() {
        return publicOnly || request.isPublicOnly();
    }
}

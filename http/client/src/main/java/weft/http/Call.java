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

    Call(Request request, Url target, Journal journal, boolean publicOnly) {
        this.request = request;
        this.target = target;
        this.journal = journal;
        this.publicOnly = publicOnly;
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
            return new Call(other, target, journal, publicOnly);
        }
        Url moved = parse(other.url());
        journal.moved(moved);
        return new Call(other, moved, journal, publicOnly);
    }

    /** Has {@code action} run once the request is written, which a new connection can put off. It must not block. */
    public void whenSent(Runnable action) {
        journal.whenSent(action);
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

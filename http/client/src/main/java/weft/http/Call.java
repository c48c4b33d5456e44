package weft.http;

import weft.http.call.RealCall;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;

/** One request, on its way down the {@linkplain Step steps}. */
public final class Call {
    private final RealCall real;

    Call(RealCall real) {
        this.real = real;
    }

    public Request request() {
        return new Request(real.request());
    }

    /** The URL as it is sent, so without a password or a fragment. */
    public String url() {
        return real.target().toString();
    }

    /** The same call with another request. */
    public Call with(Request other) throws FetchException {
        try {
            return new Call(
                    other.url().equals(real.request().url())
                            ? real.withRequest(other.real())
                            : real.movedTo(other.real(), Url.parse(other.url())));
        } catch (InvalidUrlException e) {
            throw FetchException.invalidUrl(e);
        }
    }

    /** Has {@code action} run once the request has got its slot, and before any of it is sent. It runs in a tasklet, and may wait. */
    public void whenAdmitted(Runnable action) {
        real.attempt().whenAdmitted(action);
    }

    /** Has {@code action} run once the request is written, which a new connection can put off. It must not block. */
    public void whenSent(Runnable action) {
        real.attempt().whenSent(action);
    }

    RealCall real() {
        return real;
    }
}

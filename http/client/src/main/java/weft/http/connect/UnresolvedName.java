package weft.http.connect;

import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.FetchException.Code;

/** The last word on a name. A fetch that fails with this cause is not retried. */
public final class UnresolvedName extends UnknownHostException {
    public enum Reason {
        DOES_NOT_EXIST,
        /** A list has used up its tries, and the last one failed. */
        FAILS,
        /** A list has used up its tries, and the last one had no answer. */
        TIMES_OUT
    }

    private static final long serialVersionUID = 1;

    private final String host;
    private final Reason reason;
    private final long since;

    /** @param since when the earliest evidence for it was taken, as the environment's {@code nanoTime} */
    public UnresolvedName(String host, Reason reason, @Nullable Throwable cause, long since) {
        super(cause == null ? host : cause.getMessage());
        initCause(cause);
        this.host = host;
        this.reason = reason;
        this.since = since;
    }

    public Reason reason() {
        return reason;
    }

    public long since() {
        return since;
    }

    FetchException toFetchException() {
        return switch (reason) {
            case DOES_NOT_EXIST -> new FetchException(Code.DNS, "The name " + host + " does not exist", this);
            case FAILS -> new FetchException(Code.DNS, "Cannot resolve " + host, this);
            case TIMES_OUT -> new FetchException(Code.TIMEOUT, "Timed out while resolving " + host, this);
        };
    }
}

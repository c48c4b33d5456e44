package weft.http;

import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weft.http.url.InvalidUrlException;

/** A fetch that brought no whole response. An error status such as 404 is a response, and no exception. */
public final class FetchException extends IOException {
    /** What went wrong. {@link #toString} gives the code as the command line's records have it. */
    public enum Code {
        /** The text is no http or https URL. */
        INVALID_URL,
        /** The host's name could not be resolved. */
        DNS,
        /** There was no connection, or the server dropped it without a word. */
        CONNECT,
        /** The proxy has refused, as for a wrong password, and would do so again. */
        PROXY,
        /** The handshake failed, or the certificate was not trusted. */
        TLS,
        /** A time-out passed, or the transfer was too slow. */
        TIMEOUT,
        /** The answer was not HTTP. */
        PROTOCOL,
        /** The response broke off. */
        TRUNCATED,
        /** The body could not be decompressed. */
        DECODE,
        /** The decoded body is over the limit. */
        TOO_LARGE,
        /** The redirects did not end. */
        TOO_MANY_REDIRECTS,
        /** A redirect led somewhere unsafe, or a secret header would have gone to a host that is not meant to have it. */
        BLOCKED,
        /** The body could not be stored. This is for a body handler or a step to throw. */
        WRITE,
        /** The request's own body could not be read, or was not of its declared length. */
        READ,
        /** A download or an event stream was answered with a status that brings no such body. See {@link #response}. */
        STATUS,
        /** The host has asked for a long pause, so the request was not sent. */
        DEFERRED,
        /** Something unexpected was thrown, and stopped at a {@link FailureBoundary}. It is the cause. */
        INTERNAL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final long serialVersionUID = 1;

    private final Code code;
    private transient @Nullable Trail trail;
    private transient @Nullable ResponseHead response;

    public FetchException(Code code, String message) {
        this(code, message, null);
    }

    @SuppressWarnings("exports") // JSpecify is optional for users.
    public FetchException(Code code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    static FetchException invalidUrl(InvalidUrlException cause) {
        return new FetchException(Code.INVALID_URL, String.valueOf(cause.getMessage()));
    }

    /** For a body that has run out of memory, or would. */
    @SuppressWarnings("exports") // JSpecify is optional for users.
    public static FetchException overHeap(@Nullable Throwable cause) {
        return new FetchException(Code.TOO_LARGE, "The body does not fit in the heap", cause);
    }

    public Code code() {
        return code;
    }

    /** For a caller that cannot use a response with this status. */
    public static FetchException unwantedStatus(ResponseHead head) {
        FetchException failure = new FetchException(Code.STATUS, "The server answered with status " + head.status());
        failure.response = head;
        return failure.after(head.trail());
    }

    /** The response behind {@link Code#STATUS}. */
    public Optional<ResponseHead> response() {
        return Optional.ofNullable(response);
    }

    /** How far the fetch got. It is known once the exception has left the {@link Fetcher}. */
    public Trail trail() {
        return Objects.requireNonNull(trail, "The fetch has not ended");
    }

    /** Whether another attempt may go better. */
    public boolean isNetworkFault() {
        return code == Code.DNS || code == Code.CONNECT || code == Code.TIMEOUT || code == Code.TRUNCATED;
    }

    /** Whether its fetch has ended. Inside a step or a body handler, only the failure of another fetch has a trail. */
    public boolean hasTrail() {
        return trail != null;
    }

    FetchException after(Trail finalTrail) {
        trail = finalTrail;
        return this;
    }
}

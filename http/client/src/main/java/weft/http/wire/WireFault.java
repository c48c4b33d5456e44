package weft.http.wire;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.NoSuchFileException;
import javax.net.ssl.SSLException;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.url.Url;

/** Gives what broke or stopped an exchange its code and its words. */
public final class WireFault {
    static final String SILENCE = "The server has sent nothing for too long";
    private static final String NO_STATUS = "it has no status";

    private WireFault() {}

    public static ProtocolException noStatus() {
        return new ProtocolException(NO_STATUS);
    }

    /** Whether the answer did not even begin as HTTP. */
    public static boolean hasNoStatus(FetchException failure) {
        return failure.getCause() instanceof ProtocolException cause && NO_STATUS.equals(cause.getMessage());
    }

    /** Whether it is a time-out of a server that was still sending. */
    public static boolean isSlowness(FetchException failure) {
        return failure.code() == Code.TIMEOUT && !SILENCE.equals(failure.getMessage());
    }

    public static FetchException whileOpening(IOException cause) {
        return cause instanceof FetchException known
                ? known
                : new FetchException(Code.CONNECT, "Cannot use the connection: " + cause.getMessage(), cause);
    }

    /** @param answered whether any of a response has come */
    static FetchException inExchange(Throwable cause, boolean answered, boolean hasHead) {
        return switch (cause) {
            case FetchException known -> known;
            case OutOfMemoryError _ -> FetchException.overHeap(cause);
            case Error _ -> new FetchException(Code.INTERNAL, "The connection failed with " + cause, cause);
            case RefusedException _ -> new FetchException(Code.CONNECT, "The server keeps refusing the request", cause);
            case ProtocolException _ -> notHttp(String.valueOf(cause.getMessage()), cause);
            case SSLException tls when !hasHead && !isCut(tls) -> tlsFailed(tls);
            case IOException _ when answered -> new FetchException(Code.TRUNCATED, "The response broke off", cause);
            case IOException _ ->
                new FetchException(Code.CONNECT, "The server closed the connection without an answer", cause);
            default -> notHttp(cause.getClass().getSimpleName(), cause);
        };
    }

    private static boolean isCut(SSLException failure) {
        return failure.getCause() instanceof EOFException;
    }

    private static FetchException tlsFailed(SSLException cause) {
        return new FetchException(Code.TLS, "TLS failed: " + cause.getMessage(), cause);
    }

    private static FetchException notHttp(String why, Throwable cause) {
        return new FetchException(Code.PROTOCOL, "The answer is not valid HTTP: " + why, cause);
    }

    public static FetchException secretsInClearText(Url url) {
        return new FetchException(
                Code.BLOCKED,
                "The secret headers would go to " + url.host() + " in clear text. Use https, or name http://"
                        + url.authority() + " as a header host");
    }

    public static FetchException tooLarge(long limit) {
        return new FetchException(Code.TOO_LARGE, "The body is larger than " + limit + " bytes");
    }

    static FetchException unreadableBody(IOException cause) {
        String why = cause instanceof NoSuchFileException ? cause.getMessage() + " does not exist" : cause.toString();
        return new FetchException(Code.READ, "Cannot read the request's body: " + why, cause);
    }

    static FetchException wrongLength(String how, long declared) {
        return new FetchException(
                Code.READ, "The request's body is " + how + " than its length of " + declared + " bytes");
    }
}

package weft.http.jdk;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.ProtocolException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import javax.net.ssl.SSLHandshakeException;
import weft.http.FetchException;

/** Gives the fetcher's failures the types that {@code java.net.http} throws. */
final class ClientFailures {
    private ClientFailures() {}

    /** An interrupt or a kill stays a CancellationException, and a caller's mistake is thrown as it is. */
    static IOException translate(Exception thrown, Abort abort) {
        IOException aborted = abort.failure();
        if (aborted != null) {
            return aborted;
        }
        return switch (thrown) {
            case FetchException failure -> translate(failure);
            case IOException other -> other;
            case UncheckedIOException carriedThroughSteps -> Objects.requireNonNull(carriedThroughSteps.getCause());
            case CancellationException interrupted -> throw interrupted;
            case IllegalArgumentException misuse -> throw misuse;
            default -> new IOException(thrown.getMessage(), thrown);
        };
    }

    private static IOException translate(FetchException failure) {
        String message = failure.getMessage();
        boolean connecting = Adapting.wasConnecting(failure);
        return Adapting.because(
                failure,
                switch (failure.code()) {
                    case DNS -> new ConnectException(message);
                    case CONNECT -> connecting ? new ConnectException(message) : new IOException(message);
                    case TIMEOUT ->
                        connecting ? new HttpConnectTimeoutException(message) : new HttpTimeoutException(message);
                    case TLS -> new SSLHandshakeException(message);
                    case PROTOCOL -> new ProtocolException(message);
                    default -> new IOException(message);
                });
    }
}

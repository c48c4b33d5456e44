package weft.http.jdk.url;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.MalformedURLException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import javax.net.ssl.SSLHandshakeException;
import weft.Weft;
import weft.http.FetchException;
import weft.http.engine.Exits;
import weft.http.jdk.Adapting;
import weft.http.url.Url;
import weft.hub.Outcome;

/** Gives the fetcher's failures the types that {@code HttpURLConnection} throws. */
final class UrlFailures {
    private UrlFailures() {}

    static <T> T translating(Weft.Computation<T, IOException> work) throws IOException {
        try {
            return Exits.translating(work);
        } catch (IOException | RuntimeException e) {
            throw Outcome.rethrow(translate(e));
        }
    }

    static Exception translate(Exception thrown) {
        return switch (thrown) {
            case FetchException failure -> Adapting.because(failure, counterpartOf(failure));
            case UncheckedIOException carriedThroughSteps -> Objects.requireNonNull(carriedThroughSteps.getCause());
            case CancellationException _ -> Adapting.because(thrown, new SocketException("Socket closed"));
            case IllegalStateException closed -> new IOException(closed.getMessage(), closed);
            default -> thrown;
        };
    }

    static boolean neverConnected(IOException failure) {
        return failure.getCause() instanceof FetchException cause && Adapting.wasConnecting(cause);
    }

    private static IOException counterpartOf(FetchException failure) {
        String message = failure.getMessage();
        boolean connecting = Adapting.wasConnecting(failure);
        return switch (failure.code()) {
            case INVALID_URL -> new MalformedURLException(message);
            case DNS ->
                new UnknownHostException(
                        Url.tryParse(String.valueOf(failure.trail().url()))
                                .map(Url::host)
                                .orElse(message));
            case CONNECT ->
                connecting ? whileConnecting(failure) : new SocketException("Unexpected end of file from server");
            case TIMEOUT -> new SocketTimeoutException(connecting ? "Connect timed out" : "Read timed out");
            case TLS -> new SSLHandshakeException(message);
            default -> new IOException(message);
        };
    }

    private static IOException whileConnecting(FetchException failure) {
        return failure.getCause() instanceof NoRouteToHostException
                ? new NoRouteToHostException(failure.getMessage())
                : new ConnectException(failure.getMessage());
    }
}

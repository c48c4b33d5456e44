package weft.http.jdk.url;

import java.io.IOException;
import java.net.ConnectException;
import java.net.MalformedURLException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.concurrent.CancellationException;
import javax.net.ssl.SSLHandshakeException;
import weft.Weft;
import weft.http.FetchException;
import weft.http.jdk.Adapting;
import weft.http.url.Url;

/** Gives the fetcher's failures the types that {@code HttpURLConnection} throws. */
final class UrlFailures {
    private UrlFailures() {}

    static <T> T translating(Weft.Computation<T, IOException> work) throws IOException {
        try {
            return work.compute();
        } catch (FetchException e) {
            throw Adapting.because(e, translate(e));
        } catch (CancellationException e) {
            throw Adapting.because(e, new SocketException("Socket closed"));
        } catch (IllegalStateException closed) {
            throw new IOException(closed.getMessage(), closed);
        }
    }

    static boolean neverConnected(IOException failure) {
        return failure.getCause() instanceof FetchException cause && Adapting.wasConnecting(cause);
    }

    private static IOException translate(FetchException failure) {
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

package weft.http.jdk.url;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.ProtocolException;
import java.net.URL;
import java.time.Duration;
import java.util.List;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.FetchException;
import weft.http.body.ByteContent;
import weft.http.call.Option;
import weft.http.call.RealRequest;
import weft.http.call.StopSignal;
import weft.http.engine.Engine;
import weft.http.engine.ResponseBody;
import weft.http.jdk.Adapting;
import weft.http.jdk.url.FetcherUrlHandler.Installation;
import weft.http.steps.RedirectPolicy;

/** A connection's fetch, from its settings to its answer. */
final class Conversation {
    private final Engine engine;
    private final HopStep hops;
    private final StopSignal disconnected = new StopSignal();

    Conversation(Installation installation, ConnectionSettings settings, URL url, ProxyChoice proxy) {
        this.engine = installation.engine();
        this.hops = new HopStep(installation, settings, url, proxy);
    }

    boolean usedProxy() {
        return hops.usedProxy();
    }

    /** Ends the fetch, and closes its response. Thread-safe. */
    void disconnect() {
        disconnected.fire();
    }

    void connect(Hop hop, ConnectionSettings settings) throws IOException {
        var _ = connecting(() -> {
            try {
                engine.preconnect(hops.routed(requestFor(hop, settings)));
            } catch (FetchException e) {
                throw hops.isForAuthenticator(e) ? new HopStep.NeedsJdkException(hop, true) : e;
            }
            return true;
        });
    }

    StreamedOutput stream(Hop hop, ConnectionSettings settings) throws IOException {
        RealRequest request = requestFor(hop, settings);
        return connecting(() -> StreamedOutput.open(
                body -> engine.open(request.withBody(body), (_, _, _) -> null, List.of(hops.with(settings))),
                settings.fixedLength(),
                disconnected));
    }

    /** Null unless the caller has asked for 100 Continue, and got another status. */
    @Nullable
    Answer rejection(Hop hop, StreamedOutput output, ConnectionSettings settings) {
        ResponseBody body = expectsContinue(hop) ? output.responseInPlaceOfBody() : null;
        if (body == null) {
            return null;
        }
        if (body.head().status() < 400) {
            body.close();
        }
        return Answer.of(
                hop.url(), body, settings.cookies() != null, new ProtocolException("Server rejected operation"));
    }

    /** A streamed body is gone, so neither a redirect nor a challenge can be answered. */
    Answer finish(StreamedOutput output, ConnectionSettings settings) throws IOException {
        ResponseBody body = UrlFailures.translating(output::awaitResponse);
        int status = body.head().status();
        URL url = hops.urlThatSent(body);
        String location =
                UrlRedirects.locationIn(status, body.head().fields().get(HttpHeader.LOCATION), url.getProtocol());
        IOException failure = failureOf(status, url);
        if (status == HttpURLConnection.HTTP_UNAUTHORIZED || status == HttpURLConnection.HTTP_PROXY_AUTH) {
            String who = status == HttpURLConnection.HTTP_UNAUTHORIZED ? "server" : "proxy";
            failure =
                    new HttpRetryException("cannot retry due to " + who + " authentication, in streaming mode", status);
        } else if (settings.followsRedirects() && location != null) {
            body.close();
            failure = new HttpRetryException("cannot retry due to redirection, in streaming mode", status, location);
        }
        return Answer.of(url, body, settings.cookies() != null, failure);
    }

    /** @throws HopStep.NeedsJdkException if the rest is for the JDK's connection */
    Answer send(Hop hop, ConnectionSettings settings) throws IOException {
        RedirectPolicy redirects = settings.followsRedirects()
                ? new UrlRedirects(
                        hop.headers().keySet(), engine.settings().secrets().isSecret())
                : (_, _, _) -> null;
        ResponseBody body =
                connecting(() -> engine.open(requestFor(hop, settings), redirects, List.of(hops.with(settings))));
        URL url = hops.urlThatSent(body);
        return Answer.of(
                url, body, settings.cookies() != null, failureOf(body.head().status(), url));
    }

    private static @Nullable IOException failureOf(int status, URL url) {
        if (status == HttpURLConnection.HTTP_NOT_FOUND || status == HttpURLConnection.HTTP_GONE) {
            return new FileNotFoundException(url.toString());
        }
        return status < 400
                ? null
                : new IOException("Server returned HTTP response code: " + status + " for URL: " + url);
    }

    private static boolean expectsContinue(Hop hop) {
        List<String> values = hop.headers().get("Expect");
        return values != null && values.getLast().equalsIgnoreCase("100-continue");
    }

    private RealRequest requestFor(Hop hop, ConnectionSettings settings) {
        RealRequest request = Adapting.request(hop.method(), hop.url().toExternalForm(), hop.headers(), disconnected)
                .with(Option.FOR_URL_CONNECTION, true);
        if (expectsContinue(hop)) {
            request = request.with(Option.EXPECT_CONTINUE, true);
        }
        if (!ConnectionSettings.keepsAlive()) {
            request = request.with(Option.HTTP_1, true); // HTTP/2 has no Connection: close.
        }
        if (settings.connectTimeout() > 0) {
            request = request.with(Option.CONNECT_TIMEOUT, Duration.ofMillis(settings.connectTimeout()));
        }
        if (settings.readTimeout() > 0) {
            request = request.with(Option.IDLE_TIMEOUT, Duration.ofMillis(settings.readTimeout()));
        }
        byte[] body = hop.body();
        return body == null ? request : request.withBody(new RealRequest.Body(null, new ByteContent(body)));
    }

    /** For a call to the fetcher that may have to connect. */
    private <T> T connecting(Weft.Computation<T, IOException> call) throws IOException {
        try {
            return UrlFailures.translating(call);
        } catch (IOException e) {
            hops.noteFailure(e);
            throw e;
        }
    }
}

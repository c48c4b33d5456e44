package weft.http.jdk.url;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.ProtocolException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.OpenResponse;
import weft.http.Request;
import weft.http.jdk.Adapting;
import weft.http.jdk.url.FetcherUrlHandler.Installation;

/** A connection's requests through the fetcher: the first, and those that redirects and challenges lead to. */
final class Conversation {
    private static final DateTimeFormatter HTTP_DATE = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    /** Takes over a request that the fetcher cannot make, and that no server has acted on. */
    interface Fallback {
        Answer send(Hop hop) throws IOException;
    }

    private final Installation installation;
    private ConnectionSettings settings;
    private final CompletableFuture<Boolean> disconnected = new CompletableFuture<>();
    private ProxyChoice proxy;
    private boolean usedProxy;

    Conversation(Installation installation, ConnectionSettings settings, ProxyChoice first) {
        this.installation = installation;
        this.settings = settings;
        this.proxy = first;
    }

    /** Whether the next request must be left to the JDK's own connection, because of its proxy. */
    boolean needsJdk() {
        return proxy.needsJdk(settings);
    }

    /** Some may still be changed after {@code connect}. */
    void update(ConnectionSettings latest) {
        settings = latest;
    }

    boolean usedProxy() {
        return usedProxy;
    }

    /** For any thread. */
    void disconnect() {
        disconnected.complete(true);
    }

    void connect(Hop hop) throws IOException {
        var _ = connecting(hop, () -> {
            installation.fetcher().preconnect(routed(hop));
            return true;
        });
    }

    StreamedOutput stream(Hop hop) throws IOException {
        return connecting(
                hop, () -> StreamedOutput.open(installation.fetcher(), requestFor(hop, null), settings.fixedLength()));
    }

    /** A streamed body is gone, so neither a redirect nor a challenge can be answered. */
    Answer finish(Hop hop, StreamedOutput output) throws IOException {
        OpenResponse response = UrlFailures.translating(output::awaitResponse);
        storeCookies(hop, response);
        int status = response.status();
        if (status == HttpURLConnection.HTTP_UNAUTHORIZED || status == HttpURLConnection.HTTP_PROXY_AUTH) {
            String who = status == HttpURLConnection.HTTP_UNAUTHORIZED ? "server" : "proxy";
            return answer(
                    hop,
                    response,
                    new HttpRetryException(
                            "cannot retry due to " + who + " authentication, in streaming mode", status));
        }
        if (settings.followsRedirects() && hop.redirectedBy(response) != null) {
            response.close();
            return answer(
                    hop,
                    response,
                    new HttpRetryException(
                            "cannot retry due to redirection, in streaming mode",
                            status,
                            response.header("Location").orElseThrow()));
        }
        return answer(hop, response, failureOf(hop, status));
    }

    Answer send(Hop first, Fallback fallback) throws IOException {
        int most = Integer.getInteger("http.maxRedirects", 20);
        Authenticator authenticator = settings.authenticator();
        Hop hop = first;
        String credentials = null;
        for (int sent = 1; ; sent++) {
            OpenResponse response = open(hop, credentials);
            Hop next;
            if (response.status() == HttpURLConnection.HTTP_UNAUTHORIZED && authenticator != null) {
                String challenges = String.join(",", response.headers().getOrDefault("www-authenticate", List.of()));
                if (BasicAuthentication.needsStronger(challenges)) {
                    response.close();
                    return fallback.send(hop);
                }
                credentials = BasicAuthentication.answer(
                        authenticator, hop.url(), challenges, response.trail().address());
                next = credentials == null ? null : hop;
            } else {
                if (credentials != null && authenticator != null) {
                    installation.passwords().remember(authenticator, hop.url(), credentials);
                }
                credentials = null;
                next = settings.followsRedirects() ? hop.redirectedBy(response) : null;
            }
            if (next == null) {
                return answer(hop, response, failureOf(hop, response.status()));
            }
            response.close();
            if (sent >= most) {
                return Answer.failed(
                        hop.url(), new ProtocolException("Server redirected too many times (" + sent + ")"));
            }
            proxy = ProxyChoice.of(next, settings, installation);
            if (needsJdk()) {
                return fallback.send(next);
            }
            hop = next;
        }
    }

    private OpenResponse open(Hop hop, @Nullable String credentials) throws IOException {
        Request request = requestFor(hop, credentials);
        byte[] body = hop.body();
        OpenResponse response =
                connecting(hop, () -> installation.fetcher().open(body == null ? request : request.body("", body)));
        storeCookies(hop, response);
        return response;
    }

    private Answer answer(Hop hop, OpenResponse response, @Nullable IOException failure) {
        var _ = disconnected.thenRun(response::close);
        return Answer.of(hop.url(), response, settings.cookies() != null, failure);
    }

    private static @Nullable IOException failureOf(Hop hop, int status) {
        if (status == HttpURLConnection.HTTP_NOT_FOUND || status == HttpURLConnection.HTTP_GONE) {
            return new FileNotFoundException(hop.url().toString());
        }
        return status < 400
                ? null
                : new IOException("Server returned HTTP response code: " + status + " for URL: " + hop.url());
    }

    private Request requestFor(Hop hop, @Nullable String credentials) throws IOException {
        Map<String, List<String>> headers = RequestProperties.newMap();
        headers.putAll(hop.headers());
        addImplied(hop, (name, value) -> headers.putIfAbsent(name, List.of(value)));
        addCookies(hop, headers);
        if (credentials != null) {
            headers.put("Authorization", List.of(credentials));
        }
        return Adapting.withHeaders(hop.leftOrigin() ? routed(hop).withoutSecrets() : routed(hop), headers);
    }

    private void addImplied(Hop hop, BiConsumer<String, String> header) {
        if (!settings.usesCaches()) {
            header.accept("Cache-Control", "no-cache");
            header.accept("Pragma", "no-cache");
        }
        if (settings.ifModifiedSince() != 0) {
            header.accept("If-Modified-Since", HTTP_DATE.format(Instant.ofEpochMilli(settings.ifModifiedSince())));
        }
        if ((hop.body() != null || settings.isStreaming()) && !hop.method().equals("PUT")) {
            header.accept("Content-Type", "application/x-www-form-urlencoded");
        }
        String agent = System.getProperty("http.agent");
        if (agent != null) {
            header.accept("User-Agent", agent + " Java/" + System.getProperty("java.version"));
        }
        Authenticator authenticator = settings.authenticator();
        String known = authenticator == null ? null : installation.passwords().known(authenticator, hop.url());
        if (known != null) {
            header.accept("Authorization", known);
        }
    }

    private void addCookies(Hop hop, Map<String, List<String>> headers) throws IOException {
        CookieHandler cookies = settings.cookies();
        List<String> stored = cookies == null
                ? List.of()
                : cookies.get(hop.uri(), hop.headers()).entrySet().stream()
                        .filter(header -> "Cookie".equalsIgnoreCase(header.getKey()))
                        .flatMap(header -> header.getValue().stream())
                        .toList();
        if (!stored.isEmpty()) {
            headers.merge(
                    "Cookie",
                    List.of(String.join("; ", stored)),
                    (own, more) -> List.of(more.getFirst() + ";" + String.join(";", own)));
        }
    }

    private void storeCookies(Hop hop, OpenResponse response) throws IOException {
        if (settings.cookies() != null) {
            settings.cookies()
                    .put(hop.uri(), Answer.of(hop.url(), response, false, null).asMap());
        }
    }

    /** The request without its headers and its body. */
    private Request routed(Hop hop) {
        Request request = Request.of(
                        hop.method(), Adapting.withoutUserInfo(hop.url().toExternalForm()))
                .verbatim()
                .abortOn(disconnected);
        if (settings.connectTimeout() > 0) {
            request = request.connectTimeout(Duration.ofMillis(settings.connectTimeout()));
        }
        if (settings.readTimeout() > 0) {
            request = request.idleTimeout(Duration.ofMillis(settings.readTimeout()));
        }
        usedProxy |= proxy.usesProxy();
        return proxy.applyTo(request);
    }

    /** For a call to the fetcher that may have to connect. */
    private <T> T connecting(Hop hop, Weft.Computation<T, IOException> call) throws IOException {
        try {
            return UrlFailures.translating(call);
        } catch (IOException e) {
            proxy.noteFailure(hop, e);
            throw e;
        }
    }
}

package weft.http.jdk.url;

import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.URL;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.call.Fields;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.connect.Tunnel;
import weft.http.connect.address.Proxies;
import weft.http.engine.ResponseBody;
import weft.http.jdk.Adapting;
import weft.http.jdk.Challenge;
import weft.http.jdk.Passwords;
import weft.http.jdk.url.FetcherUrlHandler.Installation;
import weft.http.steps.Interceptor;
import weft.http.steps.Interceptor.Chain;
import weft.http.url.Url;

/** The step that gives each request of a connection its proxy, its implied headers, its cookies and its password. */
final class HopStep implements Interceptor {
    private static final DateTimeFormatter HTTP_DATE = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    /** Ends a fetch at a request that only the JDK's connection can make, and that no server has acted on. */
    static final class NeedsJdkException extends IOException {
        private static final long serialVersionUID = 1;

        final transient Hop hop;

        final boolean wasChallenged;

        NeedsJdkException(Hop hop, boolean wasChallenged) {
            this.wasChallenged = wasChallenged;
            this.hop = hop;
        }
    }

    private record Route(URL url, ProxyChoice proxy) {}

    private final Installation installation;
    private final Route first;
    /** A step may have several requests under way, and choose among their replies. */
    private final Map<Url, URL> asked = new ConcurrentHashMap<>();

    private volatile ConnectionSettings settings;
    private volatile Route latest;
    private volatile boolean usedProxy;

    HopStep(Installation installation, ConnectionSettings settings, URL url, ProxyChoice proxy) {
        this.installation = installation;
        this.settings = settings;
        this.first = new Route(url, proxy);
        this.latest = first;
    }

    URL urlThatSent(ResponseBody body) {
        return asked.getOrDefault(body.fetch().trail().url(), first.url);
    }

    boolean usedProxy() {
        return usedProxy;
    }

    /** Some may still be changed after {@code connect}. */
    HopStep with(ConnectionSettings latest) {
        settings = latest;
        return this;
    }

    /** Tells the proxy selector, if the latest request's failure is its proxy's. */
    void noteFailure(IOException failure) throws IOException {
        Route route = latest;
        route.proxy.noteFailure(route.url, failure);
    }

    /** Whether a proxy wants a password that the JDK's connection can get from the authenticator. */
    boolean isForAuthenticator(FetchException failure) {
        return settings.authenticator() != null && Tunnel.wantsPassword(failure);
    }

    RealRequest routed(RealRequest firstRequest) {
        return routed(firstRequest, first);
    }

    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        return Adapting.carryingIoFailure(() -> {
            Route route = call.trail().redirects().isEmpty() ? first : routeAfterRedirect(call.request());
            latest = route;
            asked.put(call.target(), route.url);
            return authenticate(call, route, rest);
        });
    }

    private RealRequest routed(RealRequest request, Route route) {
        usedProxy |= route.proxy.usesProxy();
        return route.proxy.applyTo(request);
    }

    @SuppressWarnings("deprecation") // URI refuses much that servers put in a Location.
    private Route routeAfterRedirect(RealRequest request) throws IOException {
        URL target = new URL(request.url());
        ProxyChoice proxy = ProxyChoice.of(target, settings, installation);
        if (proxy.needsJdk(settings)) {
            throw new NeedsJdkException(Hop.of(target, request), false);
        }
        return new Route(target, proxy);
    }

    /** A streamed body is gone, so a challenge cannot be answered. */
    private RealReply authenticate(RealCall call, Route route, Chain rest) throws IOException {
        Authenticator authenticator = settings.authenticator();
        RealReply reply;
        try {
            reply = sendWithCookies(call, route, null, rest);
        } catch (FetchException e) {
            throw isForAuthenticator(e) ? leftToJdk(call, route) : e;
        }
        if (authenticator == null || settings.isStreaming()) {
            return reply;
        }
        if (reply.status() == HttpURLConnection.HTTP_PROXY_AUTH && fetchersProxyLacksPassword(call, route)) {
            reply.close();
            throw leftToJdk(call, route);
        }
        return reply.status() == HttpURLConnection.HTTP_UNAUTHORIZED
                ? answerChallenges(authenticator, call, route, reply, rest)
                : reply;
    }

    private RealReply answerChallenges(
            Authenticator authenticator, RealCall call, Route route, RealReply refusal, Chain rest) throws IOException {
        Passwords passwords = installation.passwords();
        String refused = passwords.sentUnasked(authenticator, route.url);
        RealReply reply = refusal;
        for (int sent = 1; ; sent++) {
            Challenge challenge = Challenge.chosenFrom(reply.fields().getValuesList(HttpHeader.WWW_AUTHENTICATE));
            if (challenge == null) {
                return reply;
            }
            if (!challenge.isBasic()) {
                reply.close();
                throw leftToJdk(call, route);
            }
            InetAddress peer = reply.head().peer();
            String known = passwords.ofRealm(authenticator, route.url, challenge.realm(), refused);
            String credentials = known != null
                    ? known
                    : reply.closedOnFailure(() -> challenge.askForBasic(authenticator, route.url, peer));
            if (credentials == null) {
                return reply;
            }
            reply.close();
            UrlRedirects.checkCount(sent);
            reply = sendWithCookies(call, route, credentials, rest);
            if (reply.status() != HttpURLConnection.HTTP_UNAUTHORIZED) {
                passwords.remember(authenticator, route.url, challenge.realm(), credentials);
                return reply;
            }
            refused = credentials;
        }
    }

    private boolean fetchersProxyLacksPassword(RealCall call, Route route) throws FetchException {
        Proxies.Proxy proxy = route.proxy.equals(ProxyChoice.NONE)
                ? installation.engine().settings().connections().proxies().proxyFor(call.target(), null)
                : null;
        return proxy != null && !call.target().secure() && proxy.isHttpWithoutPassword();
    }

    private static NeedsJdkException leftToJdk(RealCall call, Route route) {
        return new NeedsJdkException(Hop.of(route.url, call.request()), true);
    }

    private RealReply sendWithCookies(RealCall call, Route route, @Nullable String credentials, Chain rest)
            throws IOException {
        URL target = route.url;
        HttpFields.Mutable fields = HttpFields.build(call.request().fields());
        addImplied(call.request(), target, (name, value) -> {
            if (!fields.contains(name)) {
                fields.add(Fields.checked(name, value));
            }
        });
        if (credentials != null) {
            fields.put(HttpHeader.AUTHORIZATION, credentials);
        }
        CookieHandler cookies = settings.cookies();
        if (cookies != null) {
            Map<String, List<String>> stored = cookies.get(
                    Hop.uriOf(target), Hop.of(target, call.request()).headers());
            Adapting.addCookies("Cookie", stored, fields);
            Adapting.addCookies("Cookie2", stored, fields);
        }
        RealReply reply = rest.send(call.withRequest(routed(call.request().withFields(fields), route)));
        return cookies == null
                ? reply
                : reply.closedOnFailure(() -> {
                    cookies.put(Hop.uriOf(target), Answer.asMap(new ShownHeaders(reply.head(), false).headOnly()));
                    return reply;
                });
    }

    private void addImplied(RealRequest request, URL target, BiConsumer<String, String> header) {
        if (!settings.usesCaches()) {
            header.accept("Cache-Control", "no-cache");
            header.accept("Pragma", "no-cache");
        }
        if (settings.ifModifiedSince() != 0) {
            header.accept("If-Modified-Since", HTTP_DATE.format(Instant.ofEpochMilli(settings.ifModifiedSince())));
        }
        if (request.body() != null && !request.method().equals("PUT")) {
            header.accept("Content-Type", "application/x-www-form-urlencoded");
        }
        if (!ConnectionSettings.keepsAlive()) {
            header.accept("Connection", "close");
        }
        String agent = System.getProperty("http.agent");
        if (agent != null) {
            header.accept("User-Agent", agent + " Java/" + System.getProperty("java.version"));
        }
        Authenticator authenticator = settings.authenticator();
        String known = authenticator == null ? null : installation.passwords().sentUnasked(authenticator, target);
        if (known != null) {
            header.accept("Authorization", known);
        }
    }
}

package weft.http.jdk;

import java.io.IOException;
import java.net.Authenticator;
import java.net.URL;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.call.Option;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.connect.Tunnel;
import weft.http.connect.address.Proxies;
import weft.http.steps.Interceptor;
import weft.http.url.Url;

/** Answers the Basic challenges of servers and proxies from a client's authenticator, as the JDK's client does. Thread-safe. */
final class ClientLogins {
    /** After the first answer. */
    private static final int MOST_RETRIES = 3;

    /** A refused tunnel does not tell its realm. */
    private static final Challenge OF_A_TUNNEL = new Challenge("basic", Map.of());

    private final Authenticator authenticator;
    private final Proxies proxies;
    private final Passwords forServers = new Passwords();
    private final Map<String, String> forProxies = new ConcurrentHashMap<>();

    ClientLogins(Authenticator authenticator, Proxies proxies) {
        this.authenticator = authenticator;
        this.proxies = proxies;
    }

    /** @param renewed gives a request a body that can be sent again */
    Interceptor step(UnaryOperator<RealRequest> renewed) {
        return (call, rest) -> Adapting.carryingIoFailure(() -> new Login(call).send(renewed, rest));
    }

    /** One request's way past its challenges. A header that the caller has set is left as it is. */
    private final class Login {
        private final RealCall call;
        private final URL url;
        private final boolean answersServer;
        /** Null unless there is one that may be answered. */
        private final @Nullable Url proxy;

        private boolean wasChallenged;
        private @Nullable String toServer;
        private @Nullable String toProxy;
        private int answers;

        Login(RealCall call) throws IOException {
            HttpFields fields = call.request().fields();
            Proxies.Proxy route = proxies.proxyFor(call.target(), call.request().get(Option.PROXY));
            boolean answersProxy =
                    route != null && route.isHttpWithoutPassword() && !fields.contains(HttpHeader.PROXY_AUTHORIZATION);
            this.call = call;
            this.url = ClientSteps.uriOf(call).toURL();
            this.answersServer = !fields.contains(HttpHeader.AUTHORIZATION);
            this.proxy = route != null && answersProxy ? route.url() : null;
            this.toServer = answersServer ? forServers.sentUnasked(authenticator, url) : null;
            this.toProxy = proxy != null ? forProxies.get(proxy.authority()) : null;
        }

        RealReply send(UnaryOperator<RealRequest> renewed, Interceptor.Chain rest) throws IOException {
            while (true) {
                RealReply reply;
                try {
                    reply = rest.send(call.withRequest(signed(renewed.apply(call.request()))));
                } catch (FetchException e) {
                    if (proxy == null || !Tunnel.refusesLogin(e)) {
                        throw e;
                    }
                    toProxy = ask(() -> OF_A_TUNNEL.askForProxy(authenticator, url, proxy));
                    continue;
                }
                if (!reply.closedOnFailure(() -> answer(reply))) {
                    remember(reply.status());
                    return reply;
                }
                reply.close();
            }
        }

        /** Returns whether the reply was a challenge, which now has its answer. Inside a tunnel, a 407 is not the proxy's. */
        private boolean answer(RealReply reply) throws IOException {
            if (reply.status() == HttpStatus.UNAUTHORIZED_401 && answersServer) {
                Challenge challenge = Challenge.basicIn(reply.fields().getValuesList(HttpHeader.WWW_AUTHENTICATE));
                if (challenge != null) {
                    wasChallenged = true;
                    toServer = ask(() -> challenge.askForBasic(
                            authenticator, url, reply.head().peer()));
                    return true;
                }
            } else if (reply.status() == HttpStatus.PROXY_AUTHENTICATION_REQUIRED_407
                    && proxy != null
                    && !call.target().secure()) {
                Challenge challenge = Challenge.basicIn(reply.fields().getValuesList(HttpHeader.PROXY_AUTHENTICATE));
                if (challenge != null) {
                    toProxy = ask(() -> challenge.askForProxy(authenticator, url, proxy));
                    return true;
                }
            }
            return false;
        }

        private String ask(Supplier<@Nullable String> question) throws IOException {
            if (answers++ > MOST_RETRIES) {
                throw new IOException("too many authentication attempts. Limit: " + MOST_RETRIES);
            }
            String credentials = question.get();
            if (credentials == null) {
                throw new IOException("No credentials provided");
            }
            return credentials;
        }

        private RealRequest signed(RealRequest request) {
            HttpFields.Mutable fields = HttpFields.build(request.fields());
            if (toServer != null) {
                fields.put(HttpHeader.AUTHORIZATION, toServer);
            }
            if (toProxy != null) {
                fields.put(HttpHeader.PROXY_AUTHORIZATION, toProxy);
            }
            return request.withFields(fields);
        }

        private void remember(int status) {
            if (wasChallenged && toServer != null && status != HttpStatus.UNAUTHORIZED_401) {
                forServers.rememberForFolder(authenticator, url, toServer);
            }
            if (proxy != null && toProxy != null) {
                forProxies.put(proxy.authority(), toProxy);
            }
        }
    }
}

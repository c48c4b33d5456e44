package weft.http.jdk.url;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.HttpURLConnection;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.jdk.url.FetcherUrlHandler.Installation;

/**
 * An {@code HttpURLConnection} whose requests a fetcher makes. One that needs a part of the JDK's, such as its user's socket
 * factory, is handed to the JDK's own connection before anything is sent.
 */
final class FetcherConnection extends HttpURLConnection {
    private final Installation installation;
    private final @Nullable Proxy proxy;
    private final @Nullable CookieHandler cookies = CookieHandler.getDefault();
    private final RequestProperties properties = new RequestProperties();
    private @Nullable Authenticator authenticator;
    private @Nullable HttpsURLConnection tls;

    private volatile @Nullable Conversation conversation;
    private volatile @Nullable HttpURLConnection delegate;
    private volatile @Nullable Answer answer;
    private @Nullable BufferedOutput buffered;
    private @Nullable StreamedOutput streamed;

    FetcherConnection(URL url, @Nullable Proxy proxy, Installation installation) {
        super(url);
        this.proxy = proxy;
        this.installation = installation;
        setConnectTimeout(Math.max(0, Integer.getInteger("sun.net.client.defaultConnectTimeout", 0)));
        setReadTimeout(Math.max(0, Integer.getInteger("sun.net.client.defaultReadTimeout", 0)));
    }

    @Override
    public void connect() throws IOException {
        Answer known = answer;
        if (known != null && known.failure() != null && UrlFailures.neverConnected(known.failure())) {
            throw known.failure();
        }
        if (!connected) {
            Conversation current = begin();
            if (delegate == null) {
                opening(() -> current.connect(firstHop(), settings()));
            }
            if (delegate != null) {
                delegate.connect();
            }
            connected = true;
        }
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        if (!doOutput) {
            throw new ProtocolException("cannot write to a URLConnection if doOutput=false - call setDoOutput(true)");
        }
        if (answer != null) {
            throw new ProtocolException("Cannot write output after reading input.");
        }
        method = method.equals("GET") ? "POST" : method;
        if (!settings().isStreaming()) {
            connect();
            buffered = buffered != null ? buffered : new BufferedOutput();
            return buffered;
        }
        Conversation current = begin();
        if (delegate == null && streamed == null) {
            opening(() -> streamed = current.stream(firstHop(), settings()));
            Answer rejection = streamed == null ? null : current.rejection(firstHop(), streamed, settings());
            if (rejection != null) {
                connected = true;
                answer = rejection;
                throw Objects.requireNonNull(rejection.failure());
            }
        }
        OutputStream output = delegate != null ? delegate.getOutputStream() : Objects.requireNonNull(streamed);
        connected = true;
        return output;
    }

    @Override
    public InputStream getInputStream() throws IOException {
        if (!doInput) {
            throw new ProtocolException("Cannot read from URLConnection if doInput=false (call setDoInput(true))");
        }
        Answer known = answer();
        if (known.failure() != null) {
            throw known.failure();
        }
        return Objects.requireNonNull(known.body());
    }

    @Override
    public @Nullable InputStream getErrorStream() {
        Answer known = answer;
        return known == null || known.failure() == null ? null : known.body();
    }

    @Override
    public @Nullable String getHeaderField(@Nullable String name) {
        return answer().last(name);
    }

    @Override
    public @Nullable String getHeaderField(int index) {
        Answer.Header header = answer().at(index);
        return header == null ? null : header.value();
    }

    @Override
    public @Nullable String getHeaderFieldKey(int index) {
        Answer.Header header = answer().at(index);
        return header == null ? null : header.name();
    }

    @Override
    public Map<@Nullable String, List<String>> getHeaderFields() {
        return Answer.asMap(answer().headers());
    }

    /** Thread-safe. Before there is an answer, the connection can be used again. */
    @Override
    public void disconnect() {
        Conversation current = conversation;
        HttpURLConnection jdkConnection = delegate;
        if (jdkConnection != null) {
            jdkConnection.disconnect();
        } else if (current != null) {
            conversation = answer == null ? null : current;
            current.disconnect();
        }
    }

    @Override
    public boolean usingProxy() {
        Conversation current = conversation;
        HttpURLConnection jdkConnection = delegate;
        if (jdkConnection != null) {
            return jdkConnection.usingProxy();
        }
        return (current != null && current.usedProxy()) || (proxy != null && proxy.type() == Proxy.Type.HTTP);
    }

    @Override
    public void setRequestProperty(String name, @Nullable String value) {
        checkNotConnected();
        properties.put(name, value, true);
    }

    @Override
    public void addRequestProperty(String name, @Nullable String value) {
        checkNotConnected();
        properties.put(name, value, false);
    }

    @Override
    public @Nullable String getRequestProperty(@Nullable String name) {
        return properties.last(name);
    }

    @Override
    public Map<String, List<String>> getRequestProperties() {
        checkNotConnected();
        return properties.visible();
    }

    @Override
    public void setAuthenticator(Authenticator source) {
        checkNotConnected();
        authenticator = Objects.requireNonNull(source);
    }

    /** Has it take its socket factory and its verifier from there. */
    void secureAs(HttpsURLConnection shell) {
        tls = shell;
    }

    /**
     * The fetcher chooses a request's connection only as it sends it. So a caller that looks at the certificates beforehand, as
     * to pin them, gets the JDK's connection, which will carry the request on the socket that it shows.
     */
    SSLSession tlsSession() {
        if (connected && delegate == null && answer == null && streamed == null) {
            try {
                handToJdk(firstHop(), doOutput).connect();
            } catch (IOException e) {
                throw new IllegalStateException("connection not yet open", e);
            }
        }
        Answer known = answer;
        Optional<SSLSession> session = delegate instanceof HttpsURLConnection jdkConnection
                ? jdkConnection.getSSLSession()
                : Optional.ofNullable(known == null ? null : known.tls());
        return session.orElseThrow(() -> new IllegalStateException("connection not yet open"));
    }

    private Answer answer() {
        Answer known = answer;
        if (known == null) {
            try {
                known = fetch();
            } catch (IOException e) {
                known = Objects.requireNonNullElse(answer, Answer.failed(url, e)); // A rejection is the answer.
            } catch (RuntimeException | Error e) {
                // The request may have gone out, so no later call may send it again.
                answer = Answer.failed(url, new IOException("the request was broken off by " + e, e));
                throw e;
            } finally {
                if (buffered != null) {
                    buffered.discard();
                }
            }
            url = known.url();
            answer = known;
        }
        return known;
    }

    private Answer fetch() throws IOException {
        if (settings().isStreaming() && streamed == null && delegate == null) {
            var _ = getOutputStream();
        }
        Conversation current = begin();
        connected = true;

        if (delegate != null) {
            Answer known = answerOf(delegate, firstHop(), 1);
            if (known.isRefusal()) {
                setLeftToJdk(url, false);
            }
            return known;
        }
        try {
            return streamed != null ? current.finish(streamed, settings()) : current.send(firstHop(), settings());
        } catch (HopStep.NeedsJdkException rest) {
            // The JDK would take a step's secrets along to any host.
            Map<String, List<String>> callersOwn = Maps.filterKeys(properties.copy(), rest.hop.headers()::containsKey);
            Hop hop = new Hop(rest.hop.url(), rest.hop.method(), callersOwn, rest.hop.body());
            Answer known = answerOf(handToJdk(hop, hop.body() != null), hop, 1);
            if (rest.wasChallenged && !known.isRefusal()) {
                setLeftToJdk(hop.url(), true);
            }
            return known;
        }
    }

    private void setLeftToJdk(URL place, boolean left) {
        Authenticator source = settings().authenticator();
        if (source != null) {
            installation.passwords().setLeftToJdk(source, place, left);
        }
    }

    /** The JDK keeps its route at a redirect, and lets a 305 choose another. So it may not follow where the fetcher chooses the route. */
    private Answer answerOf(HttpURLConnection jdkConnection, Hop hop, int requests) throws IOException {
        boolean followsHere = instanceFollowRedirects
                && proxy == null
                && installation.engine().settings().connections().proxies().isChosen();
        jdkConnection.setInstanceFollowRedirects(instanceFollowRedirects && !followsHere);
        byte[] body = hop.body();
        if (body != null) {
            jdkConnection.getOutputStream().write(body);
        }
        Answer known = Answer.of(jdkConnection);
        Hop next = followsHere && known.failure() == null && !settings().isStreaming()
                ? UrlRedirects.after(hop, jdkConnection.getResponseCode(), known.last("Location"))
                : null;
        if (next == null) {
            return known;
        }
        jdkConnection.disconnect();
        UrlRedirects.checkCount(requests);
        return answerOf(handToJdk(next, next.body() != null), next, requests + 1);
    }

    private Conversation begin() throws IOException {
        Conversation current = conversation;
        if (current == null) {
            ConnectionSettings settings = settings();
            boolean leftToJdk = delegate != null
                    || settings.needsJdk()
                    || installation.passwords().areLeftToJdk(settings.authenticator(), url);
            ProxyChoice choice = leftToJdk ? ProxyChoice.NONE : ProxyChoice.of(url, settings, installation);
            current = new Conversation(installation, settings, url, choice);
            if (delegate == null && (leftToJdk || choice.needsJdk(settings))) {
                var _ = handToJdk(firstHop(), doOutput);
            }
            conversation = current;
        }
        return current;
    }

    /** If that fails, another try chooses its proxy afresh. */
    private void opening(Weft.Action<IOException> connect) throws IOException {
        try {
            connect.run();
        } catch (HopStep.NeedsJdkException _) {
            var _ = handToJdk(firstHop(), doOutput);
        } catch (IOException e) {
            conversation = null;
            throw e;
        }
    }

    private HttpURLConnection handToJdk(Hop hop, boolean hasBody) throws IOException {
        HttpURLConnection jdkConnection = JdkConnections.open(hop, hasBody, settings(), installation);
        delegate = jdkConnection;
        return jdkConnection;
    }

    private Hop firstHop() {
        return new Hop(url, method, properties.copy(), buffered == null ? null : buffered.toByteArray());
    }

    private ConnectionSettings settings() {
        return new ConnectionSettings(
                getConnectTimeout(),
                getReadTimeout(),
                instanceFollowRedirects,
                useCaches,
                ifModifiedSince,
                fixedContentLengthLong >= 0 ? fixedContentLengthLong : fixedContentLength,
                chunkLength,
                proxy,
                authenticator != null ? authenticator : Authenticator.getDefault(),
                cookies,
                tls == null ? null : new ConnectionSettings.Tls(tls.getSSLSocketFactory(), tls.getHostnameVerifier()));
    }

    private void checkNotConnected() {
        if (connected) {
            throw new IllegalStateException("Already connected");
        }
    }
}

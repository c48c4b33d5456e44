package weft.http.jdk.url;

import java.io.IOException;
import java.net.MalformedURLException;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import weft.http.Fetcher;
import weft.http.engine.Engine;

/** See {@link Fetcher#installAsUrlHandler}. While no fetcher is installed, it passes URLs on to the handler that it replaced. */
public final class FetcherUrlHandler extends URLStreamHandler {
    record Installation(Engine engine, Passwords passwords) {}

    private static final Map<String, FetcherUrlHandler> HANDLERS = new ConcurrentHashMap<>();
    private static final AtomicReference<@Nullable Installation> INSTALLED = new AtomicReference<>();

    private final URLStreamHandler replaced;
    private final boolean secure;

    private FetcherUrlHandler(URLStreamHandler replaced, boolean secure) {
        this.replaced = replaced;
        this.secure = secure;
    }

    /** Returns what undoes it. */
    public static synchronized Runnable install(Engine engine) {
        Map<String, URLStreamHandler> table = JdkInternals.urlHandlers();
        for (String protocol : List.of("http", "https")) {
            if (!HANDLERS.containsKey(protocol)) {
                loadHandlerOf(protocol);
                HANDLERS.put(
                        protocol,
                        new FetcherUrlHandler(Objects.requireNonNull(table.get(protocol)), protocol.equals("https")));
            }
        }
        table.putAll(HANDLERS);
        Installation installation = new Installation(engine, new Passwords());
        INSTALLED.set(installation);
        return () -> INSTALLED.compareAndSet(installation, null);
    }

    static @Nullable URLStreamHandler installedFor(String protocol) {
        return HANDLERS.get(protocol);
    }

    /** The connection that the JVM would have made without Weft. */
    @SuppressWarnings("deprecation") // URL.of refuses much that a URL can hold.
    static URLConnection openWithReplaced(URL url, @Nullable Proxy proxy) throws IOException {
        URL theirs =
                new URL(null, url.toExternalForm(), Objects.requireNonNull(HANDLERS.get(url.getProtocol())).replaced);
        return proxy == null ? theirs.openConnection() : theirs.openConnection(proxy);
    }

    @Override
    protected URLConnection openConnection(URL url) throws IOException {
        return openConnection(url, null);
    }

    @Override
    protected URLConnection openConnection(URL url, @Nullable Proxy proxy) throws IOException {
        Installation installation = INSTALLED.get();
        if (installation == null) {
            return openWithReplaced(url, proxy);
        }
        if (hasBreak(url.getAuthority()) || hasBreak(url.getFile())) {
            throw new MalformedURLException("Illegal character in URL");
        }
        FetcherConnection connection = new FetcherConnection(url, proxy, installation);
        return secure ? new SecureConnection(connection) : connection;
    }

    @Override
    protected int getDefaultPort() {
        return secure ? 443 : 80;
    }

    /** The URL Standard drops these, which would fetch another resource than the one that was named. */
    private static boolean hasBreak(@Nullable String part) {
        return part != null && (part.indexOf('\n') >= 0 || part.indexOf('\r') >= 0 || part.indexOf('\t') >= 0);
    }

    private static void loadHandlerOf(String protocol) {
        try {
            var _ = URI.create(protocol + "://localhost/").toURL();
        } catch (MalformedURLException e) {
            throw new AssertionError(e);
        }
    }
}

package weft.http;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException.Code;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;
import weft.hub.Fiber;
import weft.hub.Home;
import weft.hub.Hub;

/**
 * Fetches URLs with blocking calls. A call blocks only its own tasklet, so to fetch many at once, spawn many.
 *
 * {@snippet :
 * try (Fetcher http = Fetcher.create()) {
 *     Weft.scope(() -> urls.forEach(url -> Weft.spawn(() -> IO.println(http.get(url).status()))));
 * }
 * }
 *
 * <p>To kill a tasklet aborts its request and frees its slot. A fetcher belongs to the first hub that uses it, for as
 * long as that hub runs.
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public final class Fetcher implements AutoCloseable {
    /** Reads a body as it arrives. */
    @FunctionalInterface
    public interface BodyHandler<T extends @Nullable Object> {
        /**
         * Makes the result of the fetch.
         *
         * @param body decoded, and readable in this tasklet until this returns. If it breaks off with a {@link FetchException} and a
         *     retry is left, the handler is called again with a new one, and must start afresh
         */
        T handle(ResponseHead head, InputStream body) throws IOException;
    }

    /** What a fetcher needs on a hub. It goes with that hub. */
    private record Engine(Hub hub, Wire wire, Retries steps) {
        void close() {
            steps.close();
            wire.close();
        }
    }

    private final Settings settings;
    private final Home home = new Home();
    private volatile @Nullable Engine engine;
    private volatile boolean closed;

    private Fetcher(Settings settings) {
        this.settings = settings;
    }

    /** A fetcher with the defaults that {@link Builder} lists. */
    public static Fetcher create() {
        return builder().build();
    }

    public static Builder builder() {
        return new Builder();
    }

    /**
     * Fetches a URL, following redirects, and reads its body into memory.
     *
     * @param url an http or https URL, in any form that a browser takes
     * @throws FetchException if no whole response came
     */
    public Response get(String url) throws FetchException {
        try {
            long limit = Math.min(settings.maxBodySize(), settings.maxBodyInMemory());
            return fetch(url, limit, (head, body) -> new Response(head, body.readAllBytes()));
        } catch (FetchException e) {
            throw e;
        } catch (IOException e) {
            throw new AssertionError("A body throws only FetchException", e);
        }
    }

    /** See {@link #get(String)}. */
    public Response get(URI url) throws FetchException {
        return get(url.toString());
    }

    /**
     * Like {@link #get(String)}, but hands the body over as a stream. The server is read only as fast as that is.
     *
     * @throws IOException a {@link FetchException}, or what the handler throws
     */
    public <T extends @Nullable Object> T stream(String url, BodyHandler<T> handler) throws IOException {
        return fetch(url, settings.maxBodySize(), handler);
    }

    /** Closes every connection. Fetches still under way throw IllegalStateException. Works from any thread. */
    @Override
    public void close() {
        closed = true;
        Engine running = engine;
        if (running == null) {
            return;
        }
        if (running.hub.isCurrent()) {
            running.close();
        } else {
            running.hub.submit(() -> running.hub.spawnService(running::close));
        }
    }

    @Override
    public String toString() {
        return "Fetcher@" + Integer.toHexString(hashCode());
    }

    static IllegalStateException closedException() {
        return new IllegalStateException("The fetcher is closed");
    }

    private <T extends @Nullable Object> T fetch(String url, long maxBodySize, BodyHandler<T> handler)
            throws IOException {
        Fiber fiber = home.enter(this);
        fiber.exitIfCancelled();
        Retries steps = engineOn(fiber.hub()).steps;
        Journal journal = new Journal(settings.timeout());
        try {
            T result = steps.fetch(new Call(parse(url), fiber, journal, false, maxBodySize), handler);
            journal.end();
            return result;
        } catch (FetchException e) {
            journal.end();
            throw e.isFinal() ? e : e.after(journal.trail());
        }
    }

    private Engine engineOn(Hub hub) {
        if (closed) {
            throw closedException();
        }
        Engine running = engine;
        return running != null && running.hub == hub ? running : startEngine(hub);
    }

    /** Synchronized because Jetty logs as it starts, and so may switch. */
    private synchronized Engine startEngine(Hub hub) {
        if (engine == null || engine.hub != hub) {
            Wire wire = new Wire(hub, settings);
            Step steps = new Limits(settings.concurrency(), settings.perHost(), wire);
            steps = new Redirects(settings.maxRedirects(), settings.isPublic(), steps);
            steps = new Decoding(steps);
            engine = new Engine(hub, wire, new Retries(settings.retries(), steps));
        }
        return engine;
    }

    private static Url parse(String url) throws FetchException {
        try {
            return Url.parse(url);
        } catch (InvalidUrlException e) {
            throw new FetchException(Code.INVALID_URL, String.valueOf(e.getMessage()));
        }
    }

    /** A fetcher's limits. Each method gives its default. */
    public static final class Builder {
        private int concurrency = 64;
        private int perHost = 6;
        private Duration connectTimeout = ofSeconds(10);
        private Duration idleTimeout = ofSeconds(30);
        private Duration timeout = ofHours(1);
        private int retries = 2;
        private int maxRedirects = 20;
        private long maxBodySize = 10L << 30;
        private int maxBodyInMemory = 128 << 20;
        private @Nullable SSLContext sslContext;
        private Predicate<InetAddress> isPublic = Addresses::isPublic;

        private Builder() {}

        /** Requests in flight, and also idle connections kept: 64. */
        public Builder concurrency(int requests) {
            concurrency = (int) atLeast(1, requests, "concurrency");
            return this;
        }

        /** Requests in flight to one name or address, whatever the port: 6. */
        public Builder perHost(int requests) {
            perHost = (int) atLeast(1, requests, "perHost");
            return this;
        }

        /** For the look-up, the connection and the TLS handshake together: 10 seconds. */
        public Builder connectTimeout(Duration limit) {
            connectTimeout = positive(limit, "connectTimeout");
            return this;
        }

        /** How long a server may be silent, and how long an idle connection is kept: 30 seconds. */
        public Builder idleTimeout(Duration limit) {
            idleTimeout = positive(limit, "idleTimeout");
            return this;
        }

        /** For one attempt with its redirects and its body, but without time spent queued: 1 hour. */
        public Builder timeout(Duration limit) {
            timeout = positive(limit, "timeout");
            return this;
        }

        /** Further attempts after a network fault, or after status 408, 429, 500, 502, 503 or 504: 2. */
        public Builder retries(int count) {
            retries = (int) atLeast(0, count, "retries");
            return this;
        }

        /** Redirects followed in one attempt: 20. */
        public Builder maxRedirects(int count) {
            maxRedirects = (int) atLeast(0, count, "maxRedirects");
            return this;
        }

        /** The decoded size of any body: 10 GiB. */
        public Builder maxBodySize(long bytes) {
            maxBodySize = atLeast(0, bytes, "maxBodySize");
            return this;
        }

        /** The decoded size of a body that {@link Fetcher#get} holds in memory: 128 MiB. */
        public Builder maxBodyInMemory(int bytes) {
            maxBodyInMemory = (int) atLeast(0, bytes, "maxBodyInMemory");
            return this;
        }

        /** Whom to trust, and which client certificate to show: the JVM's default context. */
        public Builder sslContext(SSLContext context) {
            sslContext = Objects.requireNonNull(context);
            return this;
        }

        /** Lets a test pass a loopback server off as a public one. */
        Builder publicAddresses(Predicate<InetAddress> classifier) {
            isPublic = classifier;
            return this;
        }

        public Fetcher build() {
            return new Fetcher(new Settings(
                    concurrency,
                    perHost,
                    connectTimeout,
                    idleTimeout,
                    timeout,
                    retries,
                    maxRedirects,
                    maxBodySize,
                    maxBodyInMemory,
                    sslContext,
                    isPublic));
        }

        private static long atLeast(int least, long value, String name) {
            if (value < least) {
                throw new IllegalArgumentException(name + " must be at least " + least + ", but is " + value);
            }
            return value;
        }

        private static Duration positive(Duration value, String name) {
            if (!value.isPositive()) {
                throw new IllegalArgumentException(name + " must be positive, but is " + value);
            }
            return value;
        }
    }
}

package weft.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static weft.http.call.Arguments.atLeast;
import static weft.http.call.Arguments.positive;

import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;
import weft.http.call.BodyLimit;
import weft.http.call.Fields;
import weft.http.call.TimeoutPolicy;
import weft.http.call.Timeouts;
import weft.http.connect.ConnectSettings;
import weft.http.connect.address.Proxies;
import weft.http.cookie.CookieJar;
import weft.http.engine.BaseUrl;
import weft.http.engine.ListRun;
import weft.http.engine.Settings;
import weft.http.engine.UserStep;
import weft.http.internal.InternalSettings;
import weft.http.internal.Monitor;
import weft.http.schedule.HostScheduler;
import weft.http.schedule.Limits;
import weft.http.secrets.HeaderHosts;
import weft.http.secrets.SecretPolicy;
import weft.http.steps.DefaultHeaders;
import weft.http.steps.Interceptor;
import weft.http.steps.Logins;
import weft.http.steps.RateLimit;
import weft.http.steps.SafeRedirects;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;

/** A fetcher's settings. Each method gives its default. */
public final class FetcherBuilder {
    static {
        InternalSettings.setAccessor(builder -> builder.internal);
    }

    private final InternalSettings internal = new InternalSettings(this::secrets);
    private @Nullable Integer concurrency;
    private @Nullable Integer perHost;
    private @Nullable Duration connectTimeout;
    private @Nullable Duration idleTimeout;
    private @Nullable Duration timeout;
    private RetryPolicy retries = RetryPolicy.DEFAULT;
    private @Nullable BaseUrl baseUrl;
    private int maxRedirects = 20;
    private BodyLimit bodyLimit = new BodyLimit(10L << 30, Long.MAX_VALUE, true);
    private int maxBodyInMemory = 128 << 20;
    private Duration delay = Duration.ZERO;
    private int lookAhead = ListRun.NEAR;
    private OptionalLong leastBytes = OptionalLong.empty();
    private Duration leastBytesWindow = ofMinutes(1);
    private final HttpFields.Mutable headers = HttpFields.build();
    private final Set<String> omittedHeaders = new HashSet<>();
    private final Set<String> harmlessHeaders = new HashSet<>();
    private @Nullable String acceptEncoding;
    private HeaderHosts headerHosts = HeaderHosts.UNSET;
    private boolean cookieJar;
    private final List<Map.Entry<Url, String>> cookies = new ArrayList<>();
    private final Map<String, List<Logins.Login>> logins = new HashMap<>();
    private OptionalLong bytesPerSecond = OptionalLong.empty();
    private final List<Interceptor> steps = new ArrayList<>();
    private final List<Interceptor> wireSteps = new ArrayList<>();
    private @Nullable String proxy;

    private final Map<String, List<InetAddress>> resolved = new HashMap<>();
    private @Nullable SSLContext sslContext;

    FetcherBuilder() {}

    /**
     * Requests in flight, from all threads and hubs together: 64. Up to twice as many connections stay open. {@linkplain
     * Request#verbatim Verbatim} requests count only if this is set.
     */
    public FetcherBuilder concurrency(int requests) {
        concurrency = (int) atLeast(1, requests, "concurrency");
        return this;
    }

    /**
     * Requests in flight to one name or address: 6. A list counts all its ports together, and single calls count each port apart.
     * {@linkplain Request#verbatim Verbatim} requests count only if this is set.
     */
    public FetcherBuilder perHost(int requests) {
        perHost = (int) atLeast(1, requests, "perHost");
        return this;
    }

    /** The least time between requests to one host: none. */
    public FetcherBuilder delay(Duration least) {
        delay = least.isZero() ? least : positive(least, "delay");
        return this;
    }

    /**
     * The most items that {@link Fetcher#fetchAll} has read and not yet begun: 10,000. If all of them are for busy hosts,
     * it reads no further, even though slots lie idle. With a higher limit, the items past 10,000 are read only while slots
     * lie idle, and wait in a temporary file.
     */
    public FetcherBuilder lookAhead(int items) {
        lookAhead = (int) atLeast(1, items, "lookAhead");
        return this;
    }

    /** For the look-up, the connection and the TLS handshake together: 10 seconds. */
    public FetcherBuilder connectTimeout(Duration limit) {
        connectTimeout = positive(limit, "connectTimeout");
        return this;
    }

    /** How long a server may be silent, and how long an idle connection is kept: 30 seconds. */
    public FetcherBuilder idleTimeout(Duration limit) {
        idleTimeout = positive(limit, "idleTimeout");
        return this;
    }

    /** For one attempt with its redirects and its body, counting only the waits for the network: 1 hour. */
    public FetcherBuilder timeout(Duration limit) {
        timeout = positive(limit, "timeout");
        return this;
    }

    /** A response that has begun times out if it brings fewer bytes in such a time: 60,000 in a minute. */
    public FetcherBuilder leastSpeed(long bytes, Duration window) {
        leastBytes = OptionalLong.of(atLeast(0, bytes, "leastSpeed"));
        leastBytesWindow = positive(window, "leastSpeed's window");
        return this;
    }

    /** Further attempts, where the {@link #retryPolicy} allows one: 2. */
    public FetcherBuilder retries(int count) {
        retries = retries.withRetries(count);
        return this;
    }

    /** The retries, with their statuses and pauses: {@link RetryPolicy#DEFAULT}. */
    public FetcherBuilder retryPolicy(RetryPolicy policy) {
        retries = Objects.requireNonNull(policy);
        return this;
    }

    /**
     * What a URL without a scheme is appended to: none. With {@code https://example.com/v1}, both "users" and "/users" mean
     * {@code https://example.com/v1/users}. Its origin is one of the {@link #headerHosts}.
     */
    public FetcherBuilder baseUrl(String url) {
        baseUrl = BaseUrl.parse(url);
        return this;
    }

    /** Redirects followed in one attempt: 20. */
    public FetcherBuilder maxRedirects(int count) {
        maxRedirects = (int) atLeast(0, count, "maxRedirects");
        return this;
    }

    /** The decoded size of any body: 10 GiB. */
    public FetcherBuilder maxBodySize(long bytes) {
        bodyLimit = new BodyLimit(atLeast(0, bytes, "maxBodySize"), bytes, true);
        return this;
    }

    /** The decoded size of a body that {@link Fetcher#get} holds in memory: 128 MiB. */
    public FetcherBuilder maxBodyInMemory(int bytes) {
        maxBodyInMemory = (int) atLeast(0, bytes, "maxBodyInMemory");
        return this;
    }

    /**
     * Adds a header to every request, in place of the fetcher's own of that name. While there is a {@linkplain
     * Request#isSecret secret} one, only the {@link #headerHosts} can be fetched.
     */
    public FetcherBuilder header(String name, String value) {
        headers.add(Fields.checked(name, value));
        return this;
    }

    /** Leaves out one of the fetcher's own headers: User-Agent, Accept or Accept-Encoding. */
    public FetcherBuilder withoutHeader(String name) {
        omittedHeaders.add(name.toLowerCase(Locale.ROOT));
        return this;
    }

    /** The fetcher's own Accept-Encoding: every coding that it can decode. Unlike a {@link #header}, it gives way to Range. */
    public FetcherBuilder acceptEncoding(String codings) {
        acceptEncoding = Fields.checked("Accept-Encoding", codings).getValue();
        return this;
    }

    /** Has a header of this name go to every host, and follow every redirect, though it would count as secret. */
    public FetcherBuilder harmlessHeader(String name) {
        if (!Fields.isToken(name)) {
            throw new IllegalArgumentException("A header's name must be one word, of letters, digits and dashes");
        }
        harmlessHeaders.add(name.toLowerCase(Locale.ROOT));
        return this;
    }

    /**
     * Who gets the secret headers, at a redirect too: the origin of the first URL that is fetched. {@link
     * Fetcher#fetchAll} and {@link Fetcher#map} have no such default.
     *
     * @param hosts each an origin such as {@code http://example.com:8080}, or a host, or "*" for any that is fetched
     *     directly. The last two mean https, and http only at a private address of a host not yet seen on https
     */
    public FetcherBuilder headerHosts(String... hosts) {
        headerHosts = HeaderHosts.named(List.of(hosts));
        return this;
    }

    /** Like {@link #headerHosts(String...)} with hosts. The test gets one in lower-case ASCII, and without its port. */
    public FetcherBuilder headerHosts(Predicate<String> test) {
        headerHosts = HeaderHosts.matching(Objects.requireNonNull(test));
        return this;
    }

    /** Keeps cookies from fetch to fetch, in memory. By default they last for one chain of redirects. */
    public FetcherBuilder cookieJar() {
        cookieJar = true;
        return this;
    }

    /** Starts the {@link #cookieJar} with a cookie, as if that URL had answered with this value of Set-Cookie. */
    public FetcherBuilder cookie(Url from, String setCookie) {
        return cookie(from, setCookie.getBytes(UTF_8));
    }

    /** Like {@link #cookie(Url, String)}, for a cookie in any encoding. It is sent byte for byte. */
    public FetcherBuilder cookie(Url from, byte[] setCookie) {
        String bytes = new String(setCookie, ISO_8859_1);
        var _ = Fields.checked("Cookie", bytes);
        cookies.add(Map.entry(from, bytes));
        return cookieJar();
    }

    /**
     * Sends Basic authentication to that host, on any port. Over plain http, it is not sent where a redirect has led. Of several
     * for one host, the last counts, unless the URL names the user, as in {@code https://ann@example.com/}.
     */
    public FetcherBuilder login(String host, String user, String password) {
        List<Logins.Login> preferred = new ArrayList<>(logins.getOrDefault(host(host), List.of()));
        preferred.addFirst(new Logins.Login(user, password));
        logins.put(host(host), List.copyOf(preferred));
        return this;
    }

    /** The most bytes a second that all responses together may bring, before they are decoded: any number. */
    public FetcherBuilder limitRate(long bytes) {
        bytesPerSecond = OptionalLong.of(atLeast(1, bytes, "limitRate"));
        return this;
    }

    /** Adds a step that sees each attempt: the request before any redirect, and the final reply, decoded. */
    public FetcherBuilder step(Step step) {
        steps.add(interceptor(Objects.requireNonNull(step)));
        return this;
    }

    /** Adds a step that sees every request and reply, undecoded. A header that it adds follows any redirect. */
    public FetcherBuilder wireStep(Step step) {
        wireSteps.add(interceptor(Objects.requireNonNull(step)));
        return this;
    }

    /**
     * The proxy, as {@code [http|socks5|socks5h://][user:password@]host[:port]}, or "" for none. By default it is
     * what curl's variables say: http_proxy, https_proxy and all_proxy; or else the JVM's ProxySelector. The hosts in no_proxy go direct either way.
     */
    public FetcherBuilder proxy(String url) {
        proxy = Objects.requireNonNull(url);
        return this;
    }

    /** Connects to these addresses for that host, or for "*", on that port, and makes no look-up. */
    public FetcherBuilder resolve(String host, int port, InetAddress... addresses) {
        atLeast(1, addresses.length, "The number of addresses");
        resolved.put(host(host) + ":" + port, List.of(addresses));
        return this;
    }

    /** Whom to trust, and which client certificate to show: the JVM's default context. */
    public FetcherBuilder sslContext(SSLContext context) {
        sslContext = Objects.requireNonNull(context);
        return this;
    }

    /** Throws IllegalArgumentException if the {@link #proxy} cannot be used. */
    public Fetcher build() {
        HostScheduler scheduler = Objects.requireNonNullElseGet(internal.scheduler, () -> new HostScheduler(limits()));
        SecretPolicy secrets = secrets();
        // Servers send a comment every minute or so. With no limit between events, a dead connection would never be
        // noticed.
        TimeoutPolicy timeouts = new TimeoutPolicy(
                timeoutsOr(ofSeconds(30), ofHours(1), 60 * 1000),
                timeoutsOr(Timeouts.NEVER, Timeouts.NEVER, 0),
                timeoutsOr(ofMinutes(5), Timeouts.NEVER, 0),
                Objects.requireNonNullElse(connectTimeout, Timeouts.NEVER));
        int mostOpen = (int) Math.min(2L * scheduler.limits().concurrency(), Integer.MAX_VALUE);
        Monitor monitor = internal.monitor == null ? null : internal.monitor.get();
        Settings settings = new Settings(
                new ConnectSettings(
                        mostOpen,
                        timeouts,
                        new Proxies(proxy, internal.environment),
                        Map.copyOf(resolved),
                        sslContext,
                        internal.isPublic),
                lookAhead,
                retries,
                baseUrl,
                new SafeRedirects(maxRedirects, secrets.isSecret()),
                bodyLimit,
                maxBodyInMemory,
                DefaultHeaders.of(Fields.keeping(headers, secrets.isSecret().negate()), omittedHeaders, acceptEncoding),
                secrets,
                new Logins(Map.copyOf(logins)),
                cookieJar ? filledJar() : null,
                bytesPerSecond.isPresent() ? new RateLimit(bytesPerSecond.getAsLong()) : null,
                List.copyOf(steps),
                monitor == null
                        ? List.copyOf(wireSteps)
                        : Stream.concat(Stream.of(monitor.wireStep()), wireSteps.stream())
                                .toList());
        return new Fetcher(settings, scheduler, monitor);
    }

    private Limits limits() {
        return new Limits(
                Objects.requireNonNullElse(concurrency, 64),
                Objects.requireNonNullElse(perHost, 6),
                delay,
                concurrency == null,
                perHost == null,
                true);
    }

    private Timeouts timeoutsOr(Duration idle, Duration attempt, long bytes) {
        return new Timeouts(
                Objects.requireNonNullElse(connectTimeout, ofSeconds(10)),
                Objects.requireNonNullElse(idleTimeout, idle),
                Objects.requireNonNullElse(timeout, attempt),
                leastBytes.orElse(bytes),
                leastBytesWindow);
    }

    private CookieJar filledJar() {
        CookieJar jar = new CookieJar();
        cookies.forEach(cookie -> jar.store(cookie.getKey(), cookie.getValue()));
        return jar;
    }

    private static Interceptor interceptor(Step step) {
        return new UserStep((call, rest) -> step.send(new Call(call), next -> new Reply(rest.send(next.real())))
                .real());
    }

    private SecretPolicy secrets() {
        Set<String> harmless = Set.copyOf(harmlessHeaders);
        Predicate<String> isSecret = name -> Request.isSecret(name) && !harmless.contains(name);
        return new SecretPolicy(
                Fields.keeping(headers, isSecret),
                isSecret,
                baseUrl == null ? headerHosts : headerHosts.andOriginOf(baseUrl.url()));
    }

    private static String host(String text) {
        try {
            return Url.parse(text.contains("://") ? text : "http://" + text).host();
        } catch (InvalidUrlException e) {
            throw new IllegalArgumentException("Not a host: " + e.getMessage(), e);
        }
    }
}

package weft.cli;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import weft.cli.curl.CurlSyntax;
import weft.cli.report.Failure;
import weft.cli.report.Messages;
import weft.http.Fetcher;
import weft.http.FetcherBuilder;

/** The options that become a {@link Fetcher}. */
final class NetworkOptions {
    private static final int USUAL_CONCURRENCY = 64;

    /** Most of a list's time goes on waiting for distant hosts. More than this would starve each on a slow line. */
    private static final int LIST_CONCURRENCY = 256;

    /** What a request can take at worst, outside the memory budget, with room to spare. */
    private static final long HEAP_PER_REQUEST = 4 << 20;

    /** Its connection, an idle one, and a temporary file each for the folder and the archive. */
    private static final int FILES_PER_REQUEST = 4;

    private static final int SPARE_FILES = 64;

    /** With fewer, even one request at a time may run out. */
    private static final int LEAST_FILES = 80;

    @Option(
            names = "--concurrency",
            paramLabel = "N",
            converter = Values.Positive.class,
            description = "Requests in flight (64; for a list, up to 256).")
    int concurrency = USUAL_CONCURRENCY;

    @Option(
            names = "--per-host",
            paramLabel = "N",
            converter = Values.Positive.class,
            description = "Requests in flight to one host (6; in a crawl, 2).")
    int perHost;

    @Option(
            names = "--delay",
            paramLabel = "TIME",
            converter = Values.Pause.class,
            description = "The least time between requests to one host (0; in a crawl, 1).")
    Duration delay;

    @Option(
            names = "--connect-timeout",
            paramLabel = "TIME",
            converter = Values.Time.class,
            description = "For the look-up, connection and handshake (10). In seconds, or with a unit: 500ms, 2m, 1h.")
    Duration connectTimeout = ofSeconds(10);

    @Option(
            names = "--idle-timeout",
            paramLabel = "TIME",
            converter = Values.Time.class,
            description = "How long a server may be silent (30).")
    Duration idleTimeout = ofSeconds(30);

    @Option(
            names = {"-m", "--max-time"},
            paramLabel = "TIME",
            converter = Values.Time.class,
            description = "For one attempt, without time spent queued or writing (1h).")
    Duration maxTime = ofHours(1);

    @Option(
            names = "--retry",
            paramLabel = "N",
            converter = Values.Count.class,
            description = "Retries after a network fault or a passing error status (2).")
    int retries = 2;

    @Option(
            names = "--max-redirs",
            paramLabel = "N",
            converter = Values.Count.class,
            description = "Redirects to follow (20).")
    int maxRedirects = 20;

    @Option(
            names = "--max-filesize",
            paramLabel = "SIZE",
            converter = Values.Size.class,
            description = "The largest decoded body (10G; in a crawl, 16M). In bytes, or with K, M, G or T.")
    long maxFileSize;

    @Option(
            names = "--limit-rate",
            paramLabel = "SIZE",
            converter = Values.Size.class,
            description = "The most bytes a second, for the whole run, such as 500K or 2M.")
    @Nullable
    Long bytesPerSecond;

    @Option(names = "--cacert", paramLabel = "FILE", description = "Trust only the certificates in this PEM file.")
    @Nullable
    Path trusted;

    @Option(
            names = {"-k", "--insecure"},
            description = "Do not verify certificates or host names.")
    boolean insecure;

    @Option(
            names = {"-H", "--header"},
            paramLabel = "HEADER",
            description =
                    "'Name: value' for every request, or @FILE for one to a line. Most are secret: see --header-host.")
    List<String> headers = new ArrayList<>();

    @Option(
            names = "--header-host",
            paramLabel = "HOST",
            description =
                    "A host or origin that gets the secret headers, or * for all (the one origin of the input). URLs on others are blocked.")
    List<String> headerHosts = new ArrayList<>();

    @Option(
            names = "--harmless-header",
            paramLabel = "NAME",
            split = ",",
            description = "A header that is no secret, and so may go to every host.")
    List<String> harmlessHeaders = new ArrayList<>();

    @Option(
            names = {"-A", "--user-agent"},
            paramLabel = "TEXT",
            description = "The User-Agent header.")
    @Nullable
    String userAgent;

    @Option(names = "--keep-cookies", description = "Keep cookies from URL to URL, and not only through redirects.")
    boolean keepCookies;

    @Option(
            names = {"-x", "--proxy"},
            paramLabel = "PROXY",
            description =
                    "[http|socks5|socks5h://][user:password@]host[:port] (http_proxy, https_proxy, all_proxy, no_proxy).")
    @Nullable
    String proxy;

    @Option(
            names = "--resolve",
            paramLabel = "HOST:PORT:ADDRESS",
            description = "Use this address, or several with commas, for the host or for *.")
    List<String> resolved = new ArrayList<>();

    /** Curl's flags for what is done anyway. */
    @Option(
            names = {
                "-L",
                "--location",
                "-S",
                "--show-error",
                "--compressed",
                "-f",
                "--fail",
                "-Z",
                "--parallel",
                "--http2",
                "--create-dirs"
            },
            hidden = true)
    boolean[] doneAnyway = {};

    NetworkOptions(int perHost, Duration delay, long maxFileSize) {
        this.perHost = perHost;
        this.delay = delay;
        this.maxFileSize = maxFileSize;
    }

    /**
     * Checks the options, and reads their files once. The result sets all but the limits on requests and size, which a
     * crawler keeps itself.
     */
    Consumer<FetcherBuilder> setUp() throws GeneralSecurityException {
        SSLContext trust = trust();
        List<String> lines = CurlSyntax.headerLines(headers, userAgent);
        Consumer<FetcherBuilder> setUp = builder -> {
            builder.connectTimeout(connectTimeout)
                    .idleTimeout(idleTimeout)
                    .timeout(maxTime)
                    .retries(retries)
                    .maxRedirects(maxRedirects);
            Optional.ofNullable(trust).ifPresent(builder::sslContext);
            Optional.ofNullable(proxy).ifPresent(builder::proxy);
            Optional.ofNullable(bytesPerSecond).ifPresent(builder::limitRate);
            if (keepCookies) {
                builder.cookieJar();
            }
            apply("--harmless-header", () -> harmlessHeaders.forEach(builder::harmlessHeader));
            apply("-H", () -> CurlSyntax.addHeaders(lines, builder));
            apply("--resolve", () -> resolved.forEach(entry -> CurlSyntax.addResolved(entry, builder)));
            if (!headerHosts.isEmpty()) {
                apply(
                        "--header-host",
                        () -> builder.headerHosts(namedHeaderHosts().toArray(String[]::new)));
            }
        };
        FetcherBuilder trial = Fetcher.builder();
        setUp.accept(trial);
        apply("--proxy", () -> trial.build().close());
        return setUp;
    }

    List<String> namedHeaderHosts() {
        return headerHosts.isEmpty()
                ? List.of()
                : List.of(String.join(",", headerHosts).split(",", 0));
    }

    private @Nullable SSLContext trust() throws GeneralSecurityException {
        if (insecure) {
            return Trust.anyone();
        }
        return trusted == null ? null : Trust.only(trusted);
    }

    /** To run out of descriptors would give good rows errors. */
    int affordableConcurrency() {
        int affordable = withinOpenFiles(concurrency);
        if (affordable < concurrency) {
            Messages.say("the limit on open files allows --concurrency " + affordable + ". `ulimit -n` raises it");
        }
        return affordable;
    }

    /** For a list whose user has chosen none. */
    static int concurrencyForList() {
        int withinHeap =
                Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_PER_REQUEST, USUAL_CONCURRENCY, LIST_CONCURRENCY);
        return withinOpenFiles(withinHeap);
    }

    private static int withinOpenFiles(int requests) {
        if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system) {
            long limit = system.getMaxFileDescriptorCount();
            if (limit < LEAST_FILES) {
                throw Failure.badInput("the limit on open files is " + limit + ", and " + LEAST_FILES
                        + " are needed. `ulimit -n` raises it");
            }
            long free = limit - system.getOpenFileDescriptorCount() - SPARE_FILES;
            return Math.clamp(free / FILES_PER_REQUEST, 1, requests);
        }
        return requests;
    }

    private static void apply(String option, Runnable setting) {
        try {
            setting.run();
        } catch (IllegalArgumentException e) {
            throw Failure.badInput(option + ": " + e.getMessage());
        }
    }
}

package weft.cli;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import weft.http.Fetcher;

/** The options that become a {@link Fetcher}. */
final class NetworkOptions {
    @Option(
            names = "--concurrency",
            paramLabel = "N",
            converter = Values.Positive.class,
            description = "Requests in flight (64).")
    int concurrency = 64;

    @Option(
            names = "--per-host",
            paramLabel = "N",
            converter = Values.Positive.class,
            description = "Requests in flight to one host (6).")
    int perHost = 6;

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
            description = "For one attempt, without time spent queued (1h).")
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
            description = "The largest decoded body (10G). In bytes, or with K, M, G or T.")
    long maxFileSize = 10L << 30;

    @Option(names = "--cacert", paramLabel = "FILE", description = "Trust only the certificates in this PEM file.")
    @Nullable
    Path trusted;

    @Option(
            names = {"-k", "--insecure"},
            description = "Do not verify certificates or host names.")
    boolean insecure;

    Fetcher fetcher() throws Failure, GeneralSecurityException {
        Fetcher.Builder builder = Fetcher.builder()
                .concurrency(concurrency)
                .perHost(perHost)
                .connectTimeout(connectTimeout)
                .idleTimeout(idleTimeout)
                .timeout(maxTime)
                .retries(retries)
                .maxRedirects(maxRedirects)
                .maxBodySize(maxFileSize);
        if (insecure) {
            builder.sslContext(Trust.anyone());
        } else if (trusted != null) {
            builder.sslContext(Trust.only(trusted));
        }
        return builder.build();
    }
}

package weft.http;

import java.net.InetAddress;
import java.time.Duration;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A {@link Fetcher.Builder}'s choices, fixed. */
record Settings(
        int concurrency,
        int perHost,
        Duration connectTimeout,
        Duration idleTimeout,
        Duration timeout,
        int retries,
        int maxRedirects,
        long maxBodySize,
        int maxBodyInMemory,
        @Nullable SSLContext sslContext,
        Predicate<InetAddress> isPublic) {}

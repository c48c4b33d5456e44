package weft.http;

import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A {@connection FetcherBuilder}'s choices, fixed. */
record Settings(
        int concurrency,
        int perHost,
        Duration delay,
        int lookAhead,
        Duration connectTimeout,
        Duration idleTimeout,
        Duration timeout,
        long leastBytes,
        Duration leastBytesWindow,
        int retries,
        int maxRedirects,
        long maxBodySize,
        int maxBodyInMemory,
        DefaultHeaders headers,
        SecretHeaders secretHeaders,
        Predicate<String> isSecret,
        @Nullable CookieJar cookieJar,
        List<Step> steps,
        List<Step> wireSteps,
        Proxies proxies,
        Map<String, List<InetAddress>> resolved,
        @Nullable SSLContext sslContext,
        Predicate<InetAddress> isPublic) {}

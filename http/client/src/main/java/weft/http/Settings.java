package weft.http;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A {@link FetcherBuilder}'s choices, fixed. */
record Settings(
        ConnectSettings connections,
        int lookAhead,
        int retries,
        int maxRedirects,
        long maxBodySize,
        int maxBodyInMemory,
        DefaultHeaders headers,
        SecretHeaders secretHeaders,
        Predicate<String> isSecret,
        @Nullable CookieJar cookieJar,
        List<Interceptor> steps,
        List<Interceptor> wireSteps) {}

package weft.http.engine;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weft.http.RetryPolicy;
import weft.http.call.BodyLimit;
import weft.http.connect.ConnectSettings;
import weft.http.cookie.CookieJar;
import weft.http.steps.DefaultHeaders;
import weft.http.steps.Interceptor;
import weft.http.steps.Logins;
import weft.http.steps.SecretHeaders;

/** A {@link FetcherBuilder}'s choices, fixed. */
public record Settings(
        ConnectSettings connections,
        int lookAhead,
        RetryPolicy retries,
        @Nullable BaseUrl baseUrl,
        int maxRedirects,
        BodyLimit bodyLimit,
        int maxBodyInMemory,
        DefaultHeaders headers,
        SecretHeaders secretHeaders,
        Predicate<String> isSecret,
        Logins logins,
        @Nullable CookieJar cookieJar,
        OptionalLong bytesPerSecond,
        List<Interceptor> steps,
        List<Interceptor> wireSteps) {}

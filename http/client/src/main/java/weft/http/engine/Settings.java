package weft.http.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.http.FetcherBuilder;
import weft.http.RetryPolicy;
import weft.http.call.BodyLimit;
import weft.http.connect.ConnectSettings;
import weft.http.cookie.CookieJar;
import weft.http.secrets.SecretPolicy;
import weft.http.steps.DefaultHeaders;
import weft.http.steps.Interceptor;
import weft.http.steps.Logins;
import weft.http.steps.RateLimit;
import weft.http.steps.SafeRedirects;

/** A {@link FetcherBuilder}'s choices, fixed. */
public record Settings(
        ConnectSettings connections,
        int lookAhead,
        RetryPolicy retries,
        @Nullable BaseUrl baseUrl,
        SafeRedirects redirects,
        BodyLimit bodyLimit,
        int maxBodyInMemory,
        DefaultHeaders headers,
        SecretPolicy secrets,
        Logins logins,
        @Nullable CookieJar cookieJar,
        @Nullable RateLimit rateLimit,
        List<Interceptor> steps,
        List<Interceptor> wireSteps) {}

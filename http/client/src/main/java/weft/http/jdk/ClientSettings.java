package weft.http.jdk;

import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import weft.http.call.Option.TlsSettings;

/** What a client's builder was given. What is null is left to the fetcher. */
record ClientSettings(
        HttpClient.Redirect redirects,
        HttpClient.Version version,
        @Nullable Duration connectTimeout,
        @Nullable TlsSettings tls,
        @Nullable ProxySelector proxy,
        @Nullable Authenticator authenticator,
        @Nullable CookieHandler cookies,
        @Nullable Executor executor) {}

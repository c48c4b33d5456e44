package weft.http.call;

import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** A request's own TLS. What is null is the fetcher's. Requests share a connection only if they have the same two objects. */
public record TlsSettings(
        @Nullable SSLContext context, @Nullable SSLParameters parameters) {}

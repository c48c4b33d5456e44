package weft.http.jdk;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Optional;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import weft.http.call.Fields;
import weft.http.call.ReplyHead;

/** A response, as the JDK's client gives one. A redirect that was followed has no body. */
record ClientResponse<T>(
        HttpRequest request,
        int statusCode,
        HttpHeaders headers,
        HttpClient.Version version,
        Optional<SSLSession> sslSession,
        Optional<HttpResponse<T>> previousResponse,
        @Nullable T content)
        implements HttpResponse<T>, HttpResponse.ResponseInfo {
    static <T> ClientResponse<T> of(HttpRequest request, ReplyHead head, @Nullable HttpResponse<T> previous) {
        return new ClientResponse<>(
                request,
                head.status(),
                HttpHeaders.of(Fields.toMap(head.fields()), (_, _) -> true),
                head.http2() ? HttpClient.Version.HTTP_2 : HttpClient.Version.HTTP_1_1,
                Optional.ofNullable(head.tls()),
                Optional.ofNullable(previous),
                null);
    }

    ClientResponse<T> with(@Nullable T body) {
        return new ClientResponse<>(request, statusCode, headers, version, sslSession, previousResponse, body);
    }

    @Override
    public @Nullable T body() {
        return content;
    }

    @Override
    public URI uri() {
        return request.uri();
    }

    @Override
    public String toString() {
        return "(" + request.method() + " " + uri() + ") " + statusCode;
    }
}

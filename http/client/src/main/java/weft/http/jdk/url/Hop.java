package weft.http.jdk.url;

import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weft.http.body.ByteContent;
import weft.http.call.RealRequest;
import weft.http.jdk.Adapting;

/**
 * One of the requests that a connection makes, in the JDK's terms.
 *
 * @param body what has been written to a buffered output, if any was asked for
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Hop(URL url, String method, Map<String, List<String>> headers, byte @Nullable [] body) {
    static Hop of(URL url, RealRequest request) {
        Map<String, List<String>> headers = RequestProperties.newMap();
        request.fields()
                .forEach(field -> headers.computeIfAbsent(field.getName(), _ -> new ArrayList<>(1))
                        .add(field.getValue()));
        RealRequest.Body body = request.body();
        return new Hop(
                url,
                request.method(),
                headers,
                body != null && body.content() instanceof ByteContent(byte[] bytes) ? bytes : null);
    }

    /** For a proxy selector or a cookie handler. A URL may hold characters that a URI has to quote. */
    static URI uriOf(URL url) throws MalformedURLException {
        try {
            return url.toURI();
        } catch (URISyntaxException _) {
            try {
                return new URI(url.getProtocol(), url.getAuthority(), url.getPath(), url.getQuery(), null);
            } catch (URISyntaxException e) {
                throw Adapting.because(e, new MalformedURLException(e.getReason()));
            }
        }
    }
}

package weft.http.jdk.url;

import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weft.http.ResponseHead;
import weft.http.jdk.Adapting;
import weft.http.url.PercentEncoding;

/**
 * One of the requests that a connection makes.
 *
 * @param headers the user's, in any letter case
 * @param body what has been written to a buffered output, if any was asked for
 * @param leftOrigin whether a redirect has led to another origin
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Hop(URL url, String method, Map<String, List<String>> headers, byte @Nullable [] body, boolean leftOrigin) {
    /** By the JDK's rules, or null if it would not follow. It never does from one scheme to another, nor at a 308. */
    @SuppressWarnings("deprecation") // URI refuses much that servers put in a Location.
    @Nullable
    Hop redirectedBy(ResponseHead response) throws MalformedURLException {
        int status = response.status();
        String location = response.header("Location").orElse(null);
        if (location == null || !((status >= 300 && status <= 303) || status == 307) || !keepsScheme(location)) {
            return null;
        }
        URL target = new URL(url, PercentEncoding.escapeHighBytes(location));
        boolean leaves = !Adapting.isSameOrigin(url.toExternalForm(), target.toExternalForm());
        Map<String, List<String>> kept = RequestProperties.newMap();
        if (method.equals("POST") && status != 307 && !Boolean.getBoolean("http.strictPostRedirect")) {
            return new Hop(target, "GET", kept, null, leftOrigin || leaves);
        }
        kept.putAll(headers);
        if (leaves) {
            List.of("Authorization", "Cookie", "Cookie2", "Host").forEach(kept::remove);
        }
        return new Hop(target, method, kept, body, leftOrigin || leaves);
    }

    /** For a proxy selector or a cookie handler. A URL may hold characters that a URI has to quote. */
    URI uri() throws MalformedURLException {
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

    private boolean keepsScheme(String location) {
        return !location.matches("(?s)[a-zA-Z][a-zA-Z0-9+.-]*:.*")
                || location.regionMatches(
                        true, 0, url.getProtocol() + ":", 0, url.getProtocol().length() + 1);
    }
}

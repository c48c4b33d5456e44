package weft.http.jdk.url;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.ProtocolException;
import java.net.URL;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.RealRequest;
import weft.http.call.ReplyHead;
import weft.http.jdk.Adapting;
import weft.http.steps.RedirectPolicy;
import weft.http.url.InvalidUrlException;
import weft.http.url.PercentEncoding;

/**
 * The rules of the JDK's connection. It never follows a redirect from one scheme to another, nor a 308.
 *
 * @param callersHeaders the names of those that the connection's user has set, in any letter case
 */
record UrlRedirects(Set<String> callersHeaders, Predicate<String> isSecret) implements RedirectPolicy {
    private static final Set<String> KEPT_TO_ORIGIN = Set.of("authorization", "cookie", "cookie2", "host");

    /** For redirects and challenges. */
    static void checkCount(int requests) throws ProtocolException {
        if (requests >= Integer.getInteger("http.maxRedirects", 20)) {
            throw new ProtocolException("Server redirected too many times (" + requests + ")");
        }
    }

    /** Null if the JDK would not follow. */
    static @Nullable String locationIn(int status, @Nullable String header, String scheme) {
        String location = (status >= 300 && status <= 303) || status == 307 ? header : null;
        boolean changesScheme = location != null
                && location.matches("(?s)[a-zA-Z][a-zA-Z0-9+.-]*:.*")
                && !location.regionMatches(true, 0, scheme + ":", 0, scheme.length() + 1);
        return changesScheme ? null : location;
    }

    /** The next request, after one that the JDK's connection has made. Null if there is none. */
    static @Nullable Hop after(Hop hop, int status, @Nullable String header) throws MalformedURLException {
        String location = locationIn(status, header, hop.url().getProtocol());
        if (location == null) {
            return null;
        }
        URL target = resolve(hop.url().toExternalForm(), location);
        if (becomesGet(hop.method(), status)) {
            return new Hop(target, "GET", Map.of(), null);
        }
        boolean staysAtOrigin = Objects.equals(target.getAuthority(), hop.url().getAuthority());
        return new Hop(
                target,
                hop.method(),
                Maps.filterKeys(
                        hop.headers(),
                        name -> staysAtOrigin || !KEPT_TO_ORIGIN.contains(name.toLowerCase(Locale.ROOT))),
                hop.body());
    }

    @Override
    public @Nullable RealCall follow(RealCall call, ReplyHead head, int followed) throws FetchException {
        String location = locationIn(
                head.status(),
                head.fields().get(HttpHeader.LOCATION),
                call.target().scheme());
        if (location == null) {
            return null;
        }
        RealRequest request = call.request();
        if (becomesGet(request.method(), head.status())) {
            request = request.asGet().keeping(name -> !callersHeaders.contains(name));
        }
        try {
            checkCount(followed + 1);
            URL target = resolve(request.url(), location);
            return Adapting.redirected(
                    call,
                    request,
                    target.toExternalForm(),
                    Adapting.crossesOrigins(callersHeaders::contains, KEPT_TO_ORIGIN, isSecret));
        } catch (InvalidUrlException e) {
            throw new FetchException(FetchException.Code.INVALID_URL, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean becomesGet(String method, int status) {
        return method.equals("POST") && status != 307 && !Boolean.getBoolean("http.strictPostRedirect");
    }

    @SuppressWarnings("deprecation") // URI refuses much that servers put in a Location.
    private static URL resolve(String base, String location) throws MalformedURLException {
        return new URL(new URL(base), PercentEncoding.escapeHighBytes(location));
    }
}

package weft.http.jdk.url;

import java.io.IOException;
import java.net.ProtocolException;
import java.net.URL;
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
import weft.hub.Outcome;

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
    static @Nullable String locationIn(ReplyHead head, String scheme) {
        String location = (head.status() >= 300 && head.status() <= 303) || head.status() == 307
                ? head.fields().get(HttpHeader.LOCATION)
                : null;
        boolean changesScheme = location != null
                && location.matches("(?s)[a-zA-Z][a-zA-Z0-9+.-]*:.*")
                && !location.regionMatches(true, 0, scheme + ":", 0, scheme.length() + 1);
        return changesScheme ? null : location;
    }

    @Override
    @SuppressWarnings("deprecation") // URI refuses much that servers put in a Location.
    public @Nullable RealCall follow(RealCall call, ReplyHead head, int followed) throws FetchException {
        String location = locationIn(head, call.target().scheme());
        if (location == null) {
            return null;
        }
        RealRequest request = call.request();
        if (request.method().equals("POST") && head.status() != 307 && !Boolean.getBoolean("http.strictPostRedirect")) {
            request = request.asGet().keeping(name -> !callersHeaders.contains(name));
        }
        try {
            checkCount(followed + 1);
            URL target = new URL(new URL(request.url()), PercentEncoding.escapeHighBytes(location));
            return Adapting.redirected(call, request, target.toExternalForm(), this::crossesOrigins);
        } catch (InvalidUrlException e) {
            throw new FetchException(FetchException.Code.INVALID_URL, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw Outcome.rethrow(e);
        }
    }

    /** A header that a step has added is no business of the JDK's, so it goes by the fetcher's rule. */
    private boolean crossesOrigins(String name) {
        return callersHeaders.contains(name) ? !KEPT_TO_ORIGIN.contains(name) : !isSecret.test(name);
    }
}

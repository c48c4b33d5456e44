package weft.http.jdk;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import weft.Weft;
import weft.http.FetchException;
import weft.http.Request;
import weft.http.call.Fields;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.call.StopSignal;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;

/** What both of the JDK's clients do otherwise than a {@link Request} would. */
public final class Adapting {
    private static final Pattern USER_INFO = Pattern.compile("^(\\w++://)[^/?#]*@");

    private static final RealRequest VERBATIM = new RealRequest("GET", "").verbatim();

    private Adapting() {}

    /** Neither client makes Basic authentication of a password in the URL. */
    public static String withoutUserInfo(String url) {
        return url.contains("@") ? USER_INFO.matcher(url).replaceFirst("$1") : url;
    }

    /** A verbatim request. Headers that frame the body are left out, since they follow from it. */
    public static RealRequest request(String method, String url, Map<String, List<String>> headers, StopSignal abort) {
        HttpFields.Mutable fields = HttpFields.build(headers.size());
        headers.forEach((name, values) -> {
            if (!name.equalsIgnoreCase("Content-Length") && !name.equalsIgnoreCase("Transfer-Encoding")) {
                values.forEach(value -> fields.add(Fields.checked(name, value)));
            }
        });
        return new RealRequest(Fields.checkedMethod(method), withoutUserInfo(url), fields, null, VERBATIM.options())
                .abortedBy(abort);
    }

    /**
     * The call that a redirect leads to.
     *
     * @param crossesOrigins tests a header's name in lower case
     */
    public static RealCall redirected(
            RealCall call, RealRequest request, String location, Predicate<String> crossesOrigins)
            throws InvalidUrlException {
        String url = withoutUserInfo(location);
        Url target = Url.parseVerbatim(url);
        RealRequest next = request.withUrl(url);
        return call.redirected(
                target.origin().equals(call.target().origin()) ? next : next.keeping(crossesOrigins), target, false);
    }

    /** The caller's own headers go by the JDK's rule. One that a step has added goes by the fetcher's. */
    public static Predicate<String> crossesOrigins(
            Predicate<String> isCallers, Set<String> keptByJdk, Predicate<String> isSecret) {
        return name -> isCallers.test(name) ? !keptByJdk.contains(name) : !isSecret.test(name);
    }

    /** A step may throw only a FetchException, so any other travels unchecked until the client unwraps it. */
    public static RealReply carryingIoFailure(Weft.Computation<RealReply, IOException> step) throws FetchException {
        try {
            return step.compute();
        } catch (FetchException e) {
            throw e;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Joins what a cookie handler has given to the header that the caller may have set. */
    public static void addCookies(String name, Map<String, List<String>> fromHandler, HttpFields.Mutable fields) {
        String stored = fromHandler.entrySet().stream()
                .filter(header -> name.equalsIgnoreCase(header.getKey()))
                .flatMap(header -> header.getValue().stream())
                .collect(Collectors.joining("; "));
        if (!stored.isEmpty()) {
            HttpField cookie = Fields.checked(name, stored);
            fields.put(
                    name,
                    Stream.concat(Stream.of(cookie.getValue()), fields.getValuesList(name).stream())
                            .collect(Collectors.joining(";")));
        }
    }

    /** Whether a fetch failed before it had a connection. */
    public static boolean wasConnecting(FetchException failure) {
        return failure.trail().protocol() == null;
    }

    /** Most of the JDK's exceptions have no constructor that takes a cause. */
    public static <X extends IOException> X because(Throwable cause, X exception) {
        exception.initCause(cause);
        return exception;
    }
}

package weft.http.jdk;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import weft.http.FetchException;
import weft.http.Request;
import weft.http.url.Url;

/** What both of the JDK's clients do otherwise than a {@link Request} would. */
public final class Adapting {
    private static final Pattern USER_INFO = Pattern.compile("^(\\w++://)[^/?#]*@");

    private Adapting() {}

    /** Neither makes Basic authentication of it. */
    public static String withoutUserInfo(String url) {
        return url.contains("@") ? USER_INFO.matcher(url).replaceFirst("$1") : url;
    }

    /** Those that frame the body are left out, since they follow from it. */
    public static Request withHeaders(Request request, Map<String, List<String>> headers) {
        Request result = request;
        for (Map.Entry<String, List<String>> header : headers.entrySet()) {
            String name = header.getKey();
            if (!name.equalsIgnoreCase("Content-Length") && !name.equalsIgnoreCase("Transfer-Encoding")) {
                for (String value : header.getValue()) {
                    result = result.header(name, value);
                }
            }
        }
        return result;
    }

    public static boolean isSameOrigin(String one, String other) {
        Optional<Url.Origin> origin = Url.tryParse(one).map(Url::origin);
        return origin.isPresent() && origin.equals(Url.tryParse(other).map(Url::origin));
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

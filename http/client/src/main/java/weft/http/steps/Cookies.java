package weft.http.steps;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.cookie.CookieJar;

/** Sends back the cookies that servers set: those of the fetcher's jar, or else those of this chain of redirects. */
public record Cookies(@Nullable CookieJar lasting) implements Interceptor {
    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        CookieJar known = lasting != null ? lasting : call.attempt().cookies();
        RealReply reply = rest.send(known == null ? call : with(call, known.cookiesFor(call.target())));
        if ((lasting != null || reply.head().isRedirect()) && reply.fields().contains(HttpHeader.SET_COOKIE)) {
            CookieJar jar = lasting != null ? lasting : call.attempt().openCookies();
            for (String header : reply.fields().getValuesList(HttpHeader.SET_COOKIE)) {
                jar.store(call.target(), header);
            }
        }
        return reply;
    }

    /** A cookie that the server has set takes the place of the user's of that name. */
    private static RealCall with(RealCall call, List<String> cookies) {
        if (cookies.isEmpty()) {
            return call;
        }
        HttpFields fields = call.request().fields();
        Stream<String> given = fields.getValuesList(HttpHeader.COOKIE).stream()
                .flatMap(Pattern.compile("; *")::splitAsStream)
                .filter(pair -> cookies.stream().noneMatch(set -> set.startsWith(pair.split("=", 2)[0] + "=")));
        String value = Stream.concat(given, cookies.stream()).collect(Collectors.joining("; "));
        return call.withFields(HttpFields.build(fields).put(HttpHeader.COOKIE, value));
    }
}

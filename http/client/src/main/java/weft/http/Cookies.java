package weft.http;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;

/** Sends back the cookies that servers set: those of the fetcher's jar, or else those of this chain of redirects. */
record Cookies(@Nullable CookieJar lasting) implements Step {
    @Override
    public Reply send(Call call, Rest rest) throws FetchException {
        CookieJar jar = lasting != null ? lasting : call.journal().cookies;
        Reply reply = rest.send(jar == null ? call : with(call, jar.cookiesFor(call.target())));
        if ((lasting != null || Redirects.isRedirect(reply.status()))
                && reply.fields().contains(HttpHeader.SET_COOKIE)) {
            if (jar == null) {
                jar = new CookieJar();
                call.journal().cookies = jar;
            }
            for (String header : reply.fields().getValuesList(HttpHeader.SET_COOKIE)) {
                jar.store(call.target(), header);
            }
        }
        return reply;
    }

    /** A cookie that the server has set takes the place of the user's of that name. */
    private static Call with(Call call, List<String> cookies) throws FetchException {
        if (cookies.isEmpty()) {
            return call;
        }
        HttpFields fields = call.request().fields();
        Stream<String> given = fields.getValuesList(HttpHeader.COOKIE).stream()
                .flatMap(Pattern.compile("; *")::splitAsStream)
                .filter(pair -> cookies.stream().noneMatch(set -> set.startsWith(pair.split("=", 2)[0] + "=")));
        String value = Stream.concat(given, cookies.stream()).collect(Collectors.joining("; "));
        return call.with(call.request().withFields(HttpFields.build(fields).put(HttpHeader.COOKIE, value)));
    }
}

package weft.http.jdk.url;

import java.net.HttpCookie;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;
import weft.http.call.Fields;
import weft.http.call.ReplyHead;
import weft.http.jdk.url.Answer.Header;
import weft.http.text.HeaderValues;

/** A response's status line, headers and trailers, as a connection shows them. It is a view, since most callers ask for one or two. */
final class ShownHeaders extends AbstractList<Header> {
    private static final Pattern HTTP_ONLY = Pattern.compile("(?i);\\s*httponly\\s*([;=,]|$)");
    private static final Pattern COOKIE = Pattern.compile("(?i)Set-Cookie2?");

    private final ReplyHead head;
    private final List<Map.Entry<String, String>> fields;
    private final boolean hidesCookies;

    /** With a cookie handler, the JDK hides the cookies that are for HTTP only. */
    ShownHeaders(ReplyHead head, boolean hidesCookies) {
        this.head = head;
        this.fields = Fields.asEntries(head.fields());
        this.hidesCookies = hidesCookies;
    }

    @Override
    public int size() {
        return 1 + fields.size() + extraFields().size();
    }

    /** Without the trailers, which may or may not have come yet. */
    List<Header> headOnly() {
        return subList(0, 1 + fields.size());
    }

    @Override
    public Header get(int index) {
        if (index == 0) {
            return new Header(null, statusLine());
        }
        Map.Entry<String, String> field = index <= fields.size()
                ? fields.get(index - 1)
                : Fields.asEntries(extraFields()).get(index - 1 - fields.size());
        boolean hides = hidesCookies
                && COOKIE.matcher(field.getKey()).matches()
                && HTTP_ONLY.matcher(field.getValue()).find();
        return new Header(field.getKey(), hides ? withoutHttpOnly(field.getValue()) : field.getValue());
    }

    private static String withoutHttpOnly(String header) {
        List<String> cookies = holdsSeveral(header) ? HeaderValues.split(header) : List.of(header);
        return cookies.stream()
                .filter(cookie -> !HTTP_ONLY.matcher(cookie).find())
                .collect(Collectors.joining(","));
    }

    /** A comma parts cookies only in the form of RFC 2965. In any other, it may be in a date or a value. */
    private static boolean holdsSeveral(String header) {
        try {
            return HttpCookie.parse(header).size() > 1;
        } catch (IllegalArgumentException _) {
            return false;
        }
    }

    private String statusLine() {
        String version = head.extras() != null && head.extras().isHttp10() ? "HTTP/1.0 " : "HTTP/1.1 ";
        String reason = head.http2() ? HttpStatus.getMessage(head.status()) : head.reason();
        return version + head.status() + (reason.isEmpty() ? "" : " " + reason);
    }

    private HttpFields extraFields() {
        return head.extras() == null ? HttpFields.EMPTY : head.extras().fields();
    }
}

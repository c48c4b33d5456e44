package weft.http.jdk.url;

import java.net.HttpCookie;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.eclipse.jetty.http.HttpStatus;
import weft.http.call.Fields;
import weft.http.call.ReplyHead;
import weft.http.jdk.url.Answer.Header;
import weft.http.text.HeaderValues;

/** A response's status line and headers, as a connection shows them. It is a view, since most callers ask for one or two. */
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
        return 1 + fields.size();
    }

    @Override
    public Header get(int index) {
        if (index == 0) {
            return new Header(null, statusLine());
        }
        Map.Entry<String, String> field = fields.get(index - 1);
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
        return "HTTP/1.1 " + head.status() + " "
                + (head.http2() ? HttpStatus.getMessage(head.status()) : head.reason());
    }
}

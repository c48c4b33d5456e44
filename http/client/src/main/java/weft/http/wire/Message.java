package weft.http.wire;

import java.util.Set;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.body.Content;
import weft.http.url.Url;

/** A request as it goes out. One for a forwarding proxy has the whole URL as its target. */
public record Message(
        String method,
        Url url,
        HttpFields headers,
        @Nullable Upload body,
        boolean forProxy,
        boolean expectsContinue) {

    private static final Set<String> METHODS_WITH_BODY = Set.of("POST", "PUT", "PATCH");

    /** Null if the length is unknown, or the request neither has a body nor is expected to. */
    public @Nullable HttpField contentLength() {
        if (body == null ? !METHODS_WITH_BODY.contains(method) : hasUnknownLength()) {
            return null;
        }
        return new HttpField.LongValueHttpField(HttpHeader.CONTENT_LENGTH, body == null ? 0 : body.length());
    }

    public boolean hasUnknownLength() {
        return body != null && body.length() == Content.UNKNOWN_LENGTH;
    }

    /** Host has a place of its own. And Expect goes by {@link #expectsContinue}, since an early answer stops a body anyway. */
    public static boolean isPassedOn(HttpField field) {
        return field.getHeader() != HttpHeader.HOST && field.getHeader() != HttpHeader.EXPECT;
    }
}

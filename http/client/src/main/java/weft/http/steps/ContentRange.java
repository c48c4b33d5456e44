package weft.http.steps;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.call.ReplyHead;

/**
 * The bytes that a 206 says it holds.
 *
 * @param end one past the last
 * @param total the file's length, or -1
 */
record ContentRange(long start, long end, long total) {
    private static final Pattern FORM = Pattern.compile("(?i)bytes[ =]*(\\d{1,18})-(\\d{1,18})/(?:(\\d{1,18})|\\*)");

    /** Null unless the response is a single part. */
    static @Nullable ContentRange of(ReplyHead head) {
        String value = head.status() == 206 ? head.fields().get(HttpHeader.CONTENT_RANGE) : null;
        Matcher range = value == null ? null : FORM.matcher(value);
        if (range == null || !range.matches()) {
            return null;
        }
        long total = range.group(3) == null ? -1 : Long.parseLong(range.group(3));
        return new ContentRange(Long.parseLong(range.group(1)), Long.parseLong(range.group(2)) + 1, total);
    }
}

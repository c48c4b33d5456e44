package weft.http.steps;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpDateTime;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.call.ReplyHead;

/**
 * What shows that a part belongs to the same file as an earlier response.
 *
 * @param validator for If-Range
 * @param length of the whole file, or -1
 */
record FileVersion(String validator, long length, HttpFields first) {
    private static final Pattern CONTENT_RANGE = Pattern.compile("(?i)bytes[ =]*(\\d{1,18})-\\d+/(?:(\\d{1,18})|\\*)");

    /** @param total or -1 */
    record Part(long start, long total) {}

    /** Null if nothing could show it. */
    static @Nullable FileVersion of(ReplyHead head) {
        HttpFields fields = head.fields();
        String tag = fields.get(HttpHeader.ETAG);
        String validator = tag != null && !tag.isEmpty() && !tag.startsWith("W/") ? tag : reliableDate(fields);
        return validator == null ? null : new FileVersion(validator, head.declaredLength(), fields);
    }

    /** Null unless the response is a part of this version. Not every server heeds If-Range, so its headers are compared too. */
    @Nullable
    Part partIn(ReplyHead head) {
        HttpFields fields = head.fields();
        Matcher range = CONTENT_RANGE.matcher(Objects.requireNonNullElse(fields.get(HttpHeader.CONTENT_RANGE), ""));
        if (head.status() != 206 || !range.matches() || !isSameIn(fields)) {
            return null;
        }
        long total = range.group(2) == null ? length : Long.parseLong(range.group(2));
        return length < 0 || total == length ? new Part(Long.parseLong(range.group(1)), total) : null;
    }

    private boolean isSameIn(HttpFields fields) {
        boolean byTag = validator.equals(first.get(HttpHeader.ETAG));
        return !differs(fields, HttpHeader.ETAG)
                && (byTag || !differs(fields, HttpHeader.LAST_MODIFIED))
                && Objects.equals(fields.get(HttpHeader.CONTENT_ENCODING), first.get(HttpHeader.CONTENT_ENCODING));
    }

    private boolean differs(HttpFields fields, HttpHeader name) {
        return fields.contains(name)
                && first.contains(name)
                && !fields.get(name).equals(first.get(name));
    }

    /** A file can change twice within a second, and what is compressed on the way need not come out the same each time. */
    private static @Nullable String reliableDate(HttpFields fields) {
        String modified = fields.get(HttpHeader.LAST_MODIFIED);
        String now = fields.get(HttpHeader.DATE);
        if (modified == null || fields.contains(HttpHeader.CONTENT_ENCODING)) {
            return null;
        }
        return now == null || HttpDateTime.parseToEpoch(modified) < HttpDateTime.parseToEpoch(now) ? modified : null;
    }
}

package weft.http.steps;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpDateTime;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.call.ReplyHead;
import weft.http.call.RequestOptions;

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
        String validator = head.validator();
        return validator == null ? null : new FileVersion(validator, head.declaredLength(), head.fields());
    }

    static FileVersion of(RequestOptions.Remnant remnant) {
        String validator = remnant.validator();
        HttpHeader name = HttpDateTime.parseToEpoch(validator) < 0 ? HttpHeader.ETAG : HttpHeader.LAST_MODIFIED;
        return new FileVersion(validator, remnant.total(), HttpFields.from(new HttpField(name, validator)));
    }

    /** The request's headers, for the rest from that position. */
    HttpFields askingFrom(long position, HttpFields fields) {
        HttpFields.Mutable ranged = HttpFields.build(fields)
                .put(HttpHeader.RANGE, "bytes=" + position + "-")
                .put(HttpHeader.IF_RANGE, validator);
        return first.contains(HttpHeader.CONTENT_ENCODING)
                ? ranged
                : ranged.put(HttpHeader.ACCEPT_ENCODING, "identity");
    }

    boolean hasChangedIn(ReplyHead head) {
        return differs(head.fields(), HttpHeader.ETAG) || differs(head.fields(), HttpHeader.LAST_MODIFIED);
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
}

package weft.http.steps;

import java.util.Objects;
import org.eclipse.jetty.http.HttpDateTime;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.call.Option;
import weft.http.call.ReplyHead;

/**
 * What shows that a part belongs to the same file as an earlier response.
 *
 * @param validator for If-Range
 * @param length of the whole file, or -1
 */
record FileVersion(String validator, long length, HttpFields first) {

    /** Null if nothing could show it. */
    static @Nullable FileVersion of(ReplyHead head) {
        String validator = head.validator();
        return validator == null ? null : new FileVersion(validator, head.declaredLength(), head.fields());
    }

    static FileVersion of(Option.PartialDownload partial) {
        String validator = partial.validator();
        HttpHeader name = HttpDateTime.parseToEpoch(validator) < 0 ? HttpHeader.ETAG : HttpHeader.LAST_MODIFIED;
        return new FileVersion(validator, partial.total(), HttpFields.from(new HttpField(name, validator)));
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
    ContentRange partIn(ReplyHead head) {
        ContentRange range = ContentRange.of(head);
        if (range == null || !isSameIn(head.fields())) {
            return null;
        }
        long total = range.total() < 0 ? length : range.total();
        long declared = head.declaredLength();
        boolean consistent = range.start() < range.end()
                && (length < 0 || total == length)
                && (total < 0 || range.end() <= total)
                && (declared < 0 || declared == range.end() - range.start());
        return consistent ? new ContentRange(range.start(), range.end(), total) : null;
    }

    private boolean isSameIn(HttpFields fields) {
        boolean byTag = validator.equals(fields.get(HttpHeader.ETAG)); // Mirrors may date one version differently.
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

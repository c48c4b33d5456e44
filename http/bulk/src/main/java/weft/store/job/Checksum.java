package weft.store.job;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.http.ResponseHead;
import weft.http.url.ListedUrl;

/** The hash that a row's body must have. Its length tells which kind it is. */
record Checksum(String algorithm, String hex) {
    private static final Pattern FORM =
            Pattern.compile("(?i)(?:(?:sha-?256|sha-?1|md5)\\s*+[:=]\\s*+)?(\\p{XDigit}++)");
    private static final Map<Integer, String> BY_LENGTH = Map.of(64, "SHA-256", 40, "SHA-1", 32, "MD5");

    /** Null for an empty cell. */
    static @Nullable Checksum in(String cell) throws RowFault {
        String text = ListedUrl.trim(cell);
        Matcher form = FORM.matcher(text);
        String algorithm = form.matches() ? BY_LENGTH.get(form.group(1).length()) : null;
        if (algorithm == null && !text.isEmpty()) {
            throw new RowFault(RowFault.CHECKSUM, "The checksum is no SHA-256, SHA-1 or MD5 in hexadecimal");
        }
        return algorithm == null ? null : new Checksum(algorithm, form.group(1).toLowerCase(Locale.ROOT));
    }

    void verify(String found, ResponseHead answer) throws RowFault {
        if (!found.equals(hex)) {
            throw new RowFault(
                    RowFault.CHECKSUM, "The body's " + algorithm + " is " + found + ", and not " + hex, answer);
        }
    }
}

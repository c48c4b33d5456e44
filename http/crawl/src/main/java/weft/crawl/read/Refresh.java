package weft.crawl.read;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weft.http.url.PercentEncoding;

/** The HTML standard's syntax of a refresh, such as {@code 5; url='/next'}. */
final class Refresh {
    private static final Pattern BEFORE_URL =
            Pattern.compile("(?i)\\s*+[\\d.]++(?=[;,\\s])\\s*+[;,]?+\\s*+(?:url\\s*+=\\s*+)?+(['\"]?+)");

    private Refresh() {}

    /** Empty if it is invalid, or only reloads the page. */
    static Optional<String> targetOf(String refresh) {
        Matcher start = BEFORE_URL.matcher(refresh);
        if (!start.lookingAt()) {
            return Optional.empty();
        }
        int closingQuote = start.group(1).isEmpty() ? -1 : refresh.indexOf(start.group(1), start.end());
        return Optional.of(refresh.substring(start.end(), closingQuote < 0 ? refresh.length() : closingQuote))
                .filter(target -> !target.isBlank());
    }

    /** As in Location, bytes that are not ASCII are sent back as they came. */
    static Optional<String> inHeader(String value) {
        return targetOf(PercentEncoding.escapeHighBytes(value));
    }
}

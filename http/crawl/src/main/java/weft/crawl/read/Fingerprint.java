package weft.crawl.read;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weft.http.url.Url;

/**
 * Tells whether a page brings new text. Databases hold it.
 *
 * @param text a hash of the words and numbers, without the dates, the timings and the figures in the footer
 * @param words a hash of the words alone. One with a digit in it, such as an id, is a number
 */
public record Fingerprint(long text, long words) {
    private static final String AFTER_MAKING =
            "(?<=(?:generat|generier|génér|render|creat|erstellt|made|built|load|process|execut|served"
                    + "|quer|page|seite|p[aá]gina|страниц|生成).{0,40})";
    private static final String SECONDS = "\\s?(?:s|se[ckg]\\p{L}*+|с|сек\\p{L}*+|秒)";
    private static final String MILLISECONDS = "\\d[\\d.,]*+\\s?(?:[mµμ]s|milli\\p{L}++)";

    /** As in "Page generated in 1.2 s", "Took 12 ms" or "0.012 s". Any other duration may be content, such as a lap time. */
    private static final Pattern TIMING = Pattern.compile("(?iu)(?=\\d)(?<![\\d.,])(?:"
            + AFTER_MAKING + "(?:\\d++[.,]\\d++" + SECONDS + "|" + MILLISECONDS + ")"
            + "|(?<=took )" + MILLISECONDS
            + "|0[.,]\\d{3,}+" + SECONDS
            + ")(?!\\p{L}).{0,80}");

    /** Rules out nearly every page, at a fraction of the cost of {@link #TIMING}. */
    private static final Pattern DURATION = Pattern.compile("\\d(?:[.,]\\d++\\s?[sSс秒]|\\s?[mMµμ][sSi])");

    private static final Pattern NUMBER = Pattern.compile("\\d[\\d.,]*+");
    private static final int TAIL = 600;
    private static final int ASCII = 0x80;

    /** Leaves out the figures by which the end of a page says how long it took to make, since they differ at each request. */
    static String withoutTimings(String text) {
        int start = Math.max(0, text.length() - TAIL);
        String tail = text.substring(start);
        return DURATION.matcher(tail).find()
                ? text.substring(0, start)
                        + TIMING.matcher(tail)
                                .replaceAll(timing -> Matcher.quoteReplacement(
                                        NUMBER.matcher(timing.group()).replaceAll("")))
                : text;
    }

    /** Takes a page's content in parts, each of which ends a word. */
    static final class Builder {
        private final Dates dates;
        private long text = 1;
        private long words = 2;

        /** @param language the page's, as a tag; or empty */
        Builder(Url url, String language) {
            this.dates = new Dates(url, language);
        }

        /** It works out each word's {@link String#hashCode} as it goes, since few need to become strings. */
        Builder add(String content) {
            for (int start = 0, end; start < content.length(); start = end + 1) {
                boolean number = false;
                int hash = 0;
                for (end = start; end < content.length(); end++) {
                    char next = content.charAt(end);
                    if (next < 'a' || next > 'z') {
                        if (!isInWord(next)) {
                            break;
                        }
                        number |= next < ASCII ? next <= '9' : Character.isDigit(next);
                    }
                    hash = 31 * hash + next;
                }
                if (end > start
                        && !(dates.screen(hash, number) && dates.isPart(content.substring(start, end), number))) {
                    text = mix(text, hash);
                    words = number ? words : mix(words, hash);
                }
            }
            return this;
        }

        Fingerprint build() {
            return new Fingerprint(text, words);
        }
    }

    /** The caller has dealt with a to z. */
    private static boolean isInWord(char next) {
        return next < ASCII
                ? (next >= '0' && next <= '9') || (next >= 'A' && next <= 'Z')
                : Character.isLetterOrDigit(next) || Character.isSurrogate(next);
    }

    private static long mix(long hash, int word) {
        return Long.rotateLeft((hash ^ word) * 0x9E3779B97F4A7C15L, 31);
    }
}

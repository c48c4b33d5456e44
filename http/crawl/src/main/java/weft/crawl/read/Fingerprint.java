package weft.crawl.read;

import weft.http.url.Url;

/**
 * Tells whether a page brings new text. Databases hold it.
 *
 * @param text a hash of the words and numbers, without the dates
 * @param words a hash of the words alone. One with a digit in it, such as an id, is a number
 */
public record Fingerprint(long text, long words) {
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
                        number |= Character.isDigit(next);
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

    private static boolean isInWord(char next) {
        return next != ' ' && (Character.isLetterOrDigit(next) || Character.isSurrogate(next));
    }

    private static long mix(long hash, int word) {
        return Long.rotateLeft((hash ^ word) * 0x9E3779B97F4A7C15L, 31);
    }
}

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

        Builder add(CharSequence content) {
            for (int start = 0, end; start < content.length(); start = end + 1) {
                boolean number = false;
                for (end = start; end < content.length() && isInWord(content.charAt(end)); end++) {
                    number |= Character.isDigit(content.charAt(end));
                }
                String word = content.subSequence(start, end).toString();
                if (!word.isEmpty() && !dates.isPart(word, number)) {
                    text = mix(text, word);
                    words = number ? words : mix(words, word);
                }
            }
            return this;
        }

        Fingerprint build() {
            return new Fingerprint(text, words);
        }
    }

    private static boolean isInWord(char next) {
        return Character.isLetterOrDigit(next) || Character.isSurrogate(next);
    }

    private static long mix(long hash, String word) {
        return Long.rotateLeft((hash ^ word.hashCode()) * 0x9E3779B97F4A7C15L, 31);
    }
}

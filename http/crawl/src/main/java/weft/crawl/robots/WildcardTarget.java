package weft.crawl.robots;

import org.jspecify.annotations.Nullable;

/**
 * An ASCII text to match patterns against, in which a star is anything and a final dollar sign is the end.
 *
 * <p>Nothing backtracks: the earliest place for each piece between stars leaves the most room for the rest. A file can
 * have tens of thousands of patterns, so the search for a piece tries 64 places at once.
 */
final class WildcardTarget {
    private final String text;

    /** For each character, a bit at each place where the text has it. Made when a pattern first needs it. */
    private long @Nullable [][] places;

    WildcardTarget(String text) {
        this.text = text;
    }

    /** Whether the text starts with the pattern that {@code patterns} has in that range, which is not empty. */
    boolean matches(String patterns, int start, int end) {
        boolean anchored = patterns.charAt(end - 1) == '$';
        int last = anchored ? end - 1 : end;
        int star = patterns.indexOf('*', start, last);
        int matched = (star < 0 ? last : star) - start;
        if (!text.regionMatches(0, patterns, start, matched)) {
            return false;
        }
        while (star >= 0) {
            int piece = star + 1;
            star = patterns.indexOf('*', piece, last);
            int length = (star < 0 ? last : star) - piece;
            if (star < 0 && anchored) {
                int tail = text.length() - length;
                return tail >= matched && text.regionMatches(tail, patterns, piece, length);
            }
            int found = find(patterns, piece, length, matched);
            if (found < 0) {
                return false;
            }
            matched = found + length;
        }
        return !anchored || matched == text.length();
    }

    private int find(String patterns, int piece, int length, int from) {
        for (int block = from; block + length <= text.length(); block += Long.SIZE) {
            long candidates = -1;
            for (int i = 0; i < length && candidates != 0; i++) {
                candidates &= placesOf(patterns.charAt(piece + i), block + i);
            }
            if (candidates != 0) {
                return block + Long.numberOfTrailingZeros(candidates);
            }
        }
        return -1;
    }

    /** Which of the 64 places from that one on have the character. */
    private long placesOf(char wanted, int from) {
        if (places == null) {
            places = new long[0x80][text.length() / Long.SIZE + 2];
            for (int i = 0; i < text.length(); i++) {
                places[text.charAt(i)][i / Long.SIZE] |= 1L << (i % Long.SIZE);
            }
        }
        long[] words = places[wanted];
        int word = from / Long.SIZE;
        int shift = from % Long.SIZE;
        return shift == 0 ? words[word] : (words[word] >>> shift) | (words[word + 1] << (Long.SIZE - shift));
    }
}

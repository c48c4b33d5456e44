package weft.cli.report;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the word that a misspelt one stands for. */
public final class Spelling {
    private static final int SHORTEST_PREFIX = 5;
    private static final int LONGEST_WORD = 40;

    private Spelling() {}

    /** One that is a few edits away, or that the word is the start of. */
    public static Optional<String> nearest(String word, Collection<String> known) {
        if (word.length() > LONGEST_WORD) {
            return Optional.empty();
        }
        int mostEdits = word.length() < 12 ? 2 : 3;
        return known.stream()
                .filter(each ->
                        edits(word, each) <= mostEdits || (word.length() >= SHORTEST_PREFIX && each.startsWith(word)))
                .min(Comparator.comparingInt(each -> edits(word, each)));
    }

    /** The Levenshtein distance. */
    private static int edits(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int[] above = row.clone();
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = above[j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                row[j] = Math.min(replaced, Math.min(above[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}

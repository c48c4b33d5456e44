package weft.cli.report;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds the commonest of many texts. There can be millions, so the rarest are forgotten now and then. */
final class Tally {
    private static final int MOST_KEPT = 20_000;
    private static final int LONGEST_TEXT = 255;

    private final Map<String, Long> counts = new HashMap<>();

    void add(String text) {
        counts.merge(text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text, 1L, Long::sum);
        if (counts.size() > MOST_KEPT) {
            counts.keySet()
                    .retainAll(commonest(MOST_KEPT / 2).stream()
                            .map(Map.Entry::getKey)
                            .collect(Collectors.toSet()));
        }
    }

    List<Map.Entry<String, Long>> commonest(int texts) {
        return counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .limit(texts)
                .toList();
    }

    /** Those of the commonest that have come at least three times, and three times as often as the median. */
    List<Map.Entry<String, Long>> outstanding(int texts) {
        long median = counts.size() < 2
                ? 1
                : counts.values().stream()
                        .sorted()
                        .skip((counts.size() - 1) / 2)
                        .findFirst()
                        .orElseThrow();
        return commonest(texts).stream()
                .filter(each -> each.getValue() >= 3 * median)
                .toList();
    }
}

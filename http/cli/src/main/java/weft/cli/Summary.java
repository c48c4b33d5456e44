package weft.cli;

import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Counts the rows by how they ended. */
final class Summary {
    private final long startNanos = System.nanoTime();
    private final Map<String, Long> endings = new TreeMap<>();
    private long rows;
    private long failures;

    void count(Result result) {
        rows++;
        switch (result) {
            case Result.Answered answered -> {
                endings.merge("status " + answered.head().status(), 1L, Long::sum);
                failures += answered.head().status() < 400 ? 0 : 1;
            }
            case Result.Failed failed -> {
                endings.merge("error " + failed.error().code(), 1L, Long::sum);
                failures++;
            }
        }
    }

    boolean allSucceeded() {
        return failures == 0;
    }

    @Override
    public String toString() {
        StringJoiner lines = new StringJoiner(System.lineSeparator());
        lines.add(String.format(
                Locale.ROOT,
                "%,d %s in %.1f s, %,d failed. The bodies were not kept.",
                rows,
                rows == 1 ? "row" : "rows",
                (System.nanoTime() - startNanos) / 1e9,
                failures));
        endings.forEach((ending, count) -> lines.add(String.format(Locale.ROOT, "%,9d  %s", count, ending)));
        return lines.toString();
    }
}

package weft.crawl.db;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weft.crawl.read.Fingerprint;
import weft.crawl.sql.Sql;

/**
 * Ends runs of pages that bring no new text, as in a calendar, within one write transaction. One such page is not a run:
 * the empty lists of an ordinary site still lead to what they link to.
 */
final class Repeats {
    private static final int MOST_WITH_ONE_TEXT = 100;

    /** A forum's pages may differ in little but numbers too, so these two limits are far higher. */
    private static final int MOST_WITH_ONE_WORDING = 250_000;

    private static final int LONGEST_CHAIN_OF_ONE_WORDING = 10_000;

    private final Map<Long, Integer> pages = new HashMap<>();
    private final Sql sql;

    Repeats(Sql sql, List<Outcome.Read> reads) throws SQLException {
        this.sql = sql;
        for (Outcome.Read read : reads) {
            pages.put(read.fingerprint().text(), 0);
            pages.put(read.fingerprint().words(), 0);
        }
        if (!pages.isEmpty()) {
            sql.forEach(
                    "SELECT hash, pages FROM fingerprint WHERE hash IN " + Sql.marks(pages.size()),
                    row -> pages.put(row.getLong(1), row.getInt(2)),
                    pages.keySet().toArray());
        }
    }

    /** Counts the page, and returns what its links inherit; or null if they are not to be followed. */
    Task.@Nullable Ancestry count(Outcome.Read read) {
        Fingerprint fingerprint = read.fingerprint();
        Task.Ancestry ancestry = read.task().ancestry();
        int added = read.task().visited() ? 0 : 1;
        int withText = pages.merge(fingerprint.text(), added, Integer::sum);
        int withWording = pages.merge(fingerprint.words(), added, Integer::sum);
        boolean repeats = withText > MOST_WITH_ONE_TEXT || withWording > MOST_WITH_ONE_WORDING;
        int alike = fingerprint.words() == ancestry.parentWords() ? ancestry.alike() + 1 : 1;
        return (repeats && ancestry.parentRepeats()) || alike > LONGEST_CHAIN_OF_ONE_WORDING
                ? null
                : new Task.Ancestry(fingerprint.words(), alike, repeats);
    }

    void flush() throws SQLException {
        Sql.Batch rows = sql.batch(
                "INSERT INTO fingerprint VALUES (?, ?) ON CONFLICT (hash) DO UPDATE SET pages = excluded.pages");
        pages.forEach((hash, count) -> rows.add(hash, count));
        rows.run();
    }
}

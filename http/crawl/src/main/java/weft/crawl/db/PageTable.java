package weft.crawl.db;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.crawl.Skip;
import weft.crawl.read.UrlKey;
import weft.crawl.sql.Sql;

/** Keeps the pages as the site was last seen, within one write transaction. One that has gone is marked, and stays. */
final class PageTable {
    /** A page that version 2 stored has no digest. Equal bytes are compressed alike. */
    private static final String IS_SAME = """
        (page.gone IS NULL AND (page.raw_zstd = excluded.raw_zstd
            OR coalesce(page.digest = excluded.digest, page.title = excluded.title AND page.text_zstd = excluded.text_zstd)))""";

    /** A page that is new in this refresh stays so, if it changes again. */
    private static final String STORE = """
        INSERT INTO page (key, url, status, depth, fetched_at, content_type, charset, file, title, bytes, text_zstd, raw_zstd, digest, changed_in)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT refreshes FROM crawl))
        ON CONFLICT (key) DO UPDATE SET status = excluded.status, fetched_at = excluded.fetched_at,
            content_type = excluded.content_type, charset = excluded.charset, file = excluded.file,
            title = excluded.title, bytes = excluded.bytes, text_zstd = excluded.text_zstd, raw_zstd = excluded.raw_zstd,
            gone = NULL, digest = excluded.digest,
            change = CASE WHEN page.gone IS NOT NULL THEN 'new'
                WHEN page.changed_in = excluded.changed_in OR $SAME THEN page.change ELSE 'changed' END,
            changed_in = CASE WHEN $SAME THEN page.changed_in ELSE excluded.changed_in END""".replace("$SAME", IS_SAME);

    private static final String MARK_GONE =
            "UPDATE page SET gone = ?, change = 'gone', changed_in = (SELECT refreshes FROM crawl) WHERE key = ? AND gone IS NULL";

    /** A task that no link has led to, once no redirect does either. A later link or redirect makes it afresh. */
    private static final String FORGET_STRANDED = """
        DELETE FROM task WHERE key = ? AND unlinked AND NOT EXISTS (
            SELECT 1 FROM task AS source WHERE source.answered_by = ? AND source.answered_by <> source.key
                AND source.id <> ? AND coalesce(source.skip, '') NOT IN ('off_site', 'not_html')
                AND coalesce(source.status, 0) NOT IN (404, 410))""";

    private record Absence(Task task, UrlKey page, String reason) {}

    private final Sql sql;

    PageTable(Sql sql) {
        this.sql = sql;
    }

    /** Returns the reads that are done. One whose page is over the limit becomes new again. */
    List<Outcome.Read> update(List<Outcome> outcomes, long maxPages) throws SQLException {
        markGone(outcomes);
        List<Outcome.Read> reads = outcomes.stream()
                .filter(Outcome.Read.class::isInstance)
                .map(Outcome.Read.class::cast)
                .toList();
        return reads.isEmpty() ? reads : store(reads, maxPages);
    }

    /** Marks the pages that were reached only by redirects which now lead elsewhere. It comes after the links are in. */
    void markStranded(List<Outcome> outcomes) throws SQLException {
        for (Outcome outcome : outcomes) {
            UrlKey target = formerTarget(outcome);
            if (target == null) {
                continue;
            }
            Object key = target.bytes();
            if (sql.update(FORGET_STRANDED, key, key, outcome.task().id()) > 0) {
                int gone = sql.update(MARK_GONE, "redirect", key);
                sql.update("UPDATE crawl SET pages = pages - ?", gone);
                sql.update(
                        "UPDATE task SET etag = NULL, last_modified = NULL WHERE answered_by = ? AND answered_by <> key",
                        key);
            }
        }
    }

    /** Where the task's redirect led last time, if this visit shows that it does so no more. */
    private static @Nullable UrlKey formerTarget(Outcome outcome) {
        Task.Validators last = outcome.task().validators();
        if (last == null || last.answeredBy().equals(outcome.task().link().key())) {
            return null;
        }
        boolean conclusive =
                outcome instanceof Outcome.Read || !absencesIn(outcome).isEmpty();
        return conclusive && !last.answeredBy().equals(UrlKey.of(outcome.reached())) ? last.answeredBy() : null;
    }

    private void markGone(List<Outcome> outcomes) throws SQLException {
        List<Absence> absences =
                outcomes.stream().flatMap(each -> absencesIn(each).stream()).toList();
        Sql.Batch marks = sql.batch(MARK_GONE);
        absences.forEach(absence -> marks.add(absence.reason, absence.page.bytes()));
        int[] marked = marks.run();
        // The next request is not conditional, so that a page that returns unchanged is stored again.
        Sql.Batch validators = sql.batch("UPDATE task SET etag = NULL, last_modified = NULL WHERE id = ?");
        for (int i = 0; i < marked.length; i++) {
            if (marked[i] > 0) {
                validators.add(absences.get(i).task.id());
            }
        }
        int gone = validators.run().length;
        if (gone > 0) {
            sql.update("UPDATE crawl SET pages = pages - ?", gone);
        }
    }

    /** A failure other than 404 or 410 says nothing about a page. */
    private static List<Absence> absencesIn(Outcome outcome) {
        Task task = outcome.task();
        String reason = whyGone(outcome);
        boolean redirected = !outcome.reached().equals(task.url());
        if (reason == null && (!redirected || outcome instanceof Outcome.Failed)) {
            return List.of();
        }
        List<Absence> absences = new ArrayList<>();
        UrlKey reached = UrlKey.of(outcome.reached());
        if (reason != null) {
            absences.add(new Absence(task, reached, reason));
        }
        if (!reached.equals(task.link().key())) {
            absences.add(new Absence(task, task.link().key(), "redirect"));
        }
        return absences;
    }

    /** Why there is no page at the URL that was reached; or null if there may be one. */
    private static @Nullable String whyGone(Outcome outcome) {
        return switch (outcome) {
            case Outcome.Failed failed
            when failed.status() == 404 || failed.status() == 410 -> Integer.toString(failed.status());
            case Outcome.Skipped skipped when skipped.skip() == Skip.NOT_HTML -> Skip.NOT_HTML.toString();
            case Outcome.Loaded loaded when loaded.skip() == Skip.NOT_HTML -> Skip.NOT_HTML.toString();
            case Outcome.Read read when read.whyNoPage() != null -> String.valueOf(read.whyNoPage());
            default -> null;
        };
    }

    private List<Outcome.Read> store(List<Outcome.Read> reads, long maxPages) throws SQLException {
        Object[] keys = reads.stream().map(read -> read.source().key().bytes()).toArray();
        Set<UrlKey> stored = new HashSet<>(sql.list(
                "SELECT key FROM page WHERE gone IS NULL AND key IN " + Sql.marks(keys.length),
                row -> UrlKey.of(row.getBytes(1)),
                keys));
        long count = sql.number("SELECT pages FROM crawl");
        Sql.Batch pages = sql.batch(STORE);
        Sql.Batch refusals =
                sql.batch("UPDATE task SET state = 'new', roles = 0, needed = false, answered_by = NULL WHERE id = ?");
        List<Outcome.Read> done = new ArrayList<>();
        for (Outcome.Read read : reads) {
            PageRow page = read.page();
            UrlKey key = read.source().key();
            if (page != null && count >= maxPages && !stored.contains(key)) {
                refusals.add(read.task().id());
                continue;
            }
            done.add(read);
            if (page != null) {
                count += stored.add(key) ? 1 : 0;
                pages.add(
                        key.bytes(),
                        page.url(),
                        page.status(),
                        page.depth(),
                        page.fetchedAt().toEpochMilli(),
                        page.contentType(),
                        page.charset(),
                        page.file(),
                        page.title(),
                        page.bytes(),
                        page.textZstd(),
                        page.rawZstd(),
                        read.digest());
            }
        }
        pages.run();
        refusals.run();
        sql.update("UPDATE crawl SET pages = ?", count);
        return done;
    }
}

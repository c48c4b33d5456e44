package weft.crawl;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weft.crawl.read.Link;
import weft.crawl.read.UrlKey;

/** Writes a batch of outcomes within one transaction: each task's state, its page and its links. */
final class Commit {
    /** Every outcome is one row of this, so that the counts say whose round had passed. A null keeps the old value. */
    private static final String END = """
        UPDATE task SET state = ?, status = ?, error = ?, message = ?,
            skip = CASE WHEN ? AND skip = 'noindex' THEN skip ELSE ? END, roles = coalesce(?, roles),
            answered_by = coalesce(?, answered_by),
            etag = CASE WHEN ? THEN ? ELSE etag END, last_modified = CASE WHEN ? THEN ? ELSE last_modified END,
            round = round + 1, finished_at = ?
        WHERE id = ? AND round = ?""";

    private static final String STORE = """
        INSERT INTO page (key, url, status, depth, fetched_at, content_type, charset, file, title, text, raw)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (key) DO UPDATE SET status = excluded.status, fetched_at = excluded.fetched_at,
            content_type = excluded.content_type, charset = excluded.charset, file = excluded.file,
            title = excluded.title, text = excluded.text, raw = excluded.raw""";

    /** Where a redirect led needs no visit of its own, unless that could do more. */
    private static final String LAND = """
        INSERT INTO task (key, url, host, kind, depth, public_only, state, roles, status, answered_by, etag, last_modified, finished_at)
        VALUES (?, ?, ?, ?, ?, ?, 'done', ?, ?, ?, ?, ?, ?)
        ON CONFLICT (key) DO UPDATE SET state = 'done', round = task.round + 1, kind = excluded.kind, depth = excluded.depth,
            roles = excluded.roles, status = excluded.status, error = NULL, message = NULL, answered_by = excluded.answered_by,
            etag = excluded.etag, last_modified = excluded.last_modified, finished_at = excluded.finished_at
        WHERE task.state = 'new' AND task.depth >= excluded.depth AND task.kind >= excluded.kind""";

    private final Sql sql;
    private final long now = System.currentTimeMillis();

    Commit(Sql sql) {
        this.sql = sql;
    }

    /** Ends the tasks, and returns the outcomes that count: those of which no other came first. */
    List<Outcome> end(List<Outcome> outcomes) throws SQLException {
        Sql.Batch ends = sql.batch(END);
        for (Outcome outcome : outcomes) {
            switch (outcome) {
                case Outcome.Failed failed -> ends.add(row(outcome, "failed", failed.status(), null, null, null));
                case Outcome.Skipped skipped ->
                    ends.add(row(
                            outcome, "done", 0, skipped.skip(), skipped.roles() == 0 ? null : skipped.roles(), null));
                case Outcome.Unchanged _ -> ends.add(row(outcome, "done", 304, null, null, null));
                case Outcome.Read read ->
                    ends.add(row(
                            outcome,
                            "done",
                            read.status(),
                            read.noindex() ? Skip.NOINDEX : null,
                            read.roles(),
                            read.validators()));
            }
        }
        int[] changed = ends.run();
        return IntStream.range(0, changed.length)
                .filter(i -> changed[i] > 0)
                .mapToObj(outcomes::get)
                .toList();
    }

    private @Nullable Object[] row(
            Outcome outcome,
            String state,
            int status,
            @Nullable Skip skip,
            @Nullable Integer roles,
            Task.@Nullable Validators validators) {
        Outcome.Failed failed = outcome instanceof Outcome.Failed it ? it : null;
        boolean known = validators != null;
        return new @Nullable Object[] {
            state,
            status == 0 ? null : status,
            failed == null ? null : failed.error(),
            failed == null ? null : failed.message(),
            outcome instanceof Outcome.Unchanged,
            skip == null ? null : skip.toString(),
            roles,
            validators == null ? null : validators.answeredBy().bytes(),
            known,
            validators == null ? null : validators.etag(),
            known,
            validators == null ? null : validators.lastModified(),
            now,
            outcome.task().id(),
            outcome.task().round()
        };
    }

    /** Stores the pages, and returns the reads that are done. One whose page is over the limit becomes new again. */
    List<Outcome.Read> store(List<Outcome.Read> reads, long maxPages) throws SQLException {
        if (reads.isEmpty()) {
            return reads;
        }
        Object[] keys = reads.stream().map(read -> read.source().key().bytes()).toArray();
        Set<UrlKey> stored = new HashSet<>(sql.list(
                "SELECT key FROM page WHERE key IN " + Sql.marks(keys.length),
                row -> UrlKey.of(row.getBytes(1)),
                keys));
        long count = sql.number("SELECT pages FROM crawl");
        Sql.Batch pages = sql.batch(STORE);
        Sql.Batch refusals = sql.batch("UPDATE task SET state = 'new', roles = 0, answered_by = NULL WHERE id = ?");
        List<Outcome.Read> done = new ArrayList<>();
        for (Outcome.Read read : reads) {
            Page page = read.page();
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
                        page.charset().name(),
                        page.file(),
                        page.title(),
                        page.text(),
                        page.raw());
            }
        }
        pages.run();
        refusals.run();
        sql.update("UPDATE crawl SET pages = ?", count);
        return done;
    }

    void endRedirectTargets(List<Outcome.Read> reads) throws SQLException {
        Sql.Batch targets = sql.batch(LAND);
        for (Outcome.Read read : reads) {
            Link target = read.source();
            if (!target.key().equals(read.task().link().key())) {
                targets.add(
                        target.key().bytes(),
                        target.url().toString(),
                        target.url().host(),
                        target.kind().rank(),
                        read.task().depth(),
                        read.task().publicOnly(),
                        read.roles(),
                        read.status(),
                        target.key().bytes(),
                        read.validators().etag(),
                        read.validators().lastModified(),
                        now);
            }
        }
        targets.run();
    }
}

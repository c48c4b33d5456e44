package weft.crawl.db;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weft.crawl.Crawler;
import weft.crawl.Skip;
import weft.crawl.read.Link;
import weft.crawl.rules.Sites;
import weft.crawl.sql.Sql;

/** Writes the tasks' states for a batch of outcomes, within one transaction. */
final class Commit {
    /** Every outcome is one row of this, so that the counts say whose round had passed. A null keeps the old value. */
    private static final String END = """
        UPDATE task SET state = ?, status = ?, error = ?, message = ?, retry_at = ?,
            skip = CASE WHEN ? AND skip IN ('noindex', 'not_html') THEN skip ELSE ? END, skip_site = ?, roles = coalesce(?, roles),
            links_left_out = coalesce(?, links_left_out), answered_by = coalesce(?, answered_by),
            etag = CASE WHEN ? THEN ? ELSE etag END, last_modified = CASE WHEN ? THEN ? ELSE last_modified END,
            file = coalesce(?, file), sha256 = coalesce(?, sha256), round = round + 1, finished_at = ?,
            anchors = CASE WHEN ? THEN anchors ELSE ? END
        WHERE id = ? AND round = ?""";

    /** Where a redirect led needs no visit of its own, unless that could do more. */
    private static final String LAND = """
        INSERT INTO task (key, url, host, kind, depth, public_only, vouched, state, roles, status, answered_by, etag, last_modified, finished_at, anchors, unlinked)
        VALUES (?, ?, ?, ?, ?, ?, ?, 'done', ?, ?, ?, ?, ?, ?, ?, true)
        ON CONFLICT (key) DO UPDATE SET state = 'done', round = task.round + 1, kind = excluded.kind, depth = excluded.depth,
            roles = excluded.roles, status = excluded.status, error = NULL, message = NULL, answered_by = excluded.answered_by,
            etag = excluded.etag, last_modified = excluded.last_modified, finished_at = excluded.finished_at, anchors = excluded.anchors
        WHERE task.state = 'new' AND task.depth >= excluded.depth AND task.kind >= excluded.kind""";

    private final Sql sql;
    private final long now = System.currentTimeMillis();

    Commit(Sql sql) {
        this.sql = sql;
    }

    /** Ends the tasks, and returns the outcomes that count: those of which no other came first. */
    List<Outcome> end(List<Outcome> outcomes) throws SQLException {
        Sql.Batch ends = sql.batch(END);
        outcomes.forEach(outcome -> ends.add(new TaskEnd(outcome).values()));
        int[] changed = ends.run();
        return IntStream.range(0, changed.length)
                .filter(i -> changed[i] > 0)
                .mapToObj(outcomes::get)
                .toList();
    }

    /** The parameters of {@link #END}. */
    private final class TaskEnd {
        private final Outcome outcome;
        private @Nullable Integer status;
        private @Nullable String error;
        private @Nullable String message;
        private @Nullable Long retryAt;
        private @Nullable Skip skip;
        private @Nullable Integer roles;
        private @Nullable Integer linksLeftOut;
        private Task.@Nullable Validators validators;
        private Crawler.@Nullable Copy file;

        TaskEnd(Outcome outcome) {
            this.outcome = outcome;
            switch (outcome) {
                case Outcome.Failed failed -> {
                    status = failed.status() == 0 ? null : failed.status();
                    error = failed.error();
                    message = failed.message();
                    retryAt = failed.retryAt() == null ? null : failed.retryAt().toEpochMilli();
                }
                case Outcome.Skipped skipped -> {
                    skip = skipped.skip();
                    roles = skipped.roles() == 0 ? null : skipped.roles();
                }
                case Outcome.Loaded loaded -> {
                    status = loaded.status();
                    skip = loaded.skip();
                    roles = loaded.roles() == 0 ? null : loaded.roles();
                    validators = loaded.validators();
                    file = loaded.file();
                }
                case Outcome.Unchanged _ -> status = 304;
                case Outcome.Read read -> {
                    status = read.status();
                    skip = read.whyNoPage() == Skip.NOINDEX ? Skip.NOINDEX : null;
                    roles = read.roles();
                    linksLeftOut = read.links().leftOut();
                    validators = read.validators();
                }
            }
        }

        @Nullable
        Object[] values() {
            return new @Nullable Object[] {
                outcome instanceof Outcome.Failed ? "failed" : "done",
                status,
                error,
                message,
                retryAt,
                outcome instanceof Outcome.Unchanged,
                skip == null ? null : skip.toString(),
                skip == Skip.OFF_SITE ? Sites.nameOf(outcome.reached()) : null,
                roles,
                linksLeftOut,
                validators == null ? null : validators.answeredBy().bytes(),
                validators != null,
                validators == null ? null : validators.etag(),
                validators != null,
                validators == null ? null : validators.lastModified(),
                file == null ? null : file.name(),
                file == null ? null : file.sha256(),
                now,
                outcome instanceof Outcome.Unchanged,
                anchorsOf(outcome),
                outcome.task().id(),
                outcome.task().round()
            };
        }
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
                        read.task().vouched() && read.task().kind() != Link.Kind.SEED,
                        read.roles(),
                        read.status(),
                        target.key().bytes(),
                        read.validators().etag(),
                        read.validators().lastModified(),
                        now,
                        anchorsOf(read));
            }
        }
        targets.run();
    }

    private static byte @Nullable [] anchorsOf(Outcome outcome) {
        Anchors anchors = outcome.anchors();
        return anchors == null ? null : anchors.bytes();
    }
}

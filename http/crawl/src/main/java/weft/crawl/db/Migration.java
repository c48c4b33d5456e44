package weft.crawl.db;

import java.sql.SQLException;
import java.util.List;
import weft.Weft;
import weft.crawl.rules.Rules;
import weft.crawl.rules.Sites;
import weft.crawl.sql.Sql;

/** Converts a database within the caller's transaction, so that a kill leaves it as it was. */
final class Migration {
    /** Version 1 marked no page as gone, but a page's task tells what came of the last visit. */
    static final String GONE_IN_VERSION_1 = """
        (SELECT CASE
            WHEN task.status IN (404, 410) THEN CAST(task.status AS text)
            WHEN task.skip IN ('noindex', 'not_html') THEN task.skip
            WHEN task.skip = 'off_site' OR task.answered_by <> task.key THEN 'redirect' END
        FROM task WHERE task.key = page.key AND task.finished_at >= page.fetched_at)""";

    private static final String TABLES = """
        CREATE TABLE setting (id $SERIAL, name text NOT NULL, value text NOT NULL);
        CREATE TABLE site (id $SERIAL, name text NOT NULL UNIQUE);
        ALTER TABLE crawl ADD COLUMN folder_changed boolean NOT NULL DEFAULT false;
        ALTER TABLE crawl ADD COLUMN refreshing boolean NOT NULL DEFAULT false;
            ALTER TABLE task ADD COLUMN vouched boolean NOT NULL DEFAULT false;
        ALTER TABLE task ADD COLUMN skip_site text;
        ALTER TABLE task ADD COLUMN retry_at bigint;
        ALTER TABLE task ADD COLUMN links_left_out integer NOT NULL DEFAULT 0;
        ALTER TABLE task ADD COLUMN unlinked boolean NOT NULL DEFAULT false;
        ALTER TABLE task ADD COLUMN needed boolean NOT NULL DEFAULT false;
            ALTER TABLE task ADD COLUMN found_on text;
            ALTER TABLE task ADD COLUMN file text;
            ALTER TABLE task ADD COLUMN sha256 text;
            ALTER TABLE skip ADD COLUMN found_on text;
            ALTER TABLE skip ADD COLUMN vouched boolean NOT NULL DEFAULT false;
        ALTER TABLE skip ADD COLUMN site text;
        ALTER TABLE page ADD COLUMN gone text;
        DROP INDEX task_revisit;
            CREATE INDEX task_revisit ON task (host, depth, id) WHERE state = 'new' AND (roles <> 0 OR needed);
            CREATE INDEX task_file ON task (id) WHERE file IS NOT NULL;
            CREATE INDEX task_off_site ON task (skip_site) WHERE skip_site IS NOT NULL;
        CREATE INDEX task_deferred ON task (retry_at) WHERE retry_at IS NOT NULL;
        CREATE INDEX task_redirected ON task (answered_by) WHERE answered_by <> key;
        CREATE INDEX skip_off_site ON skip (site) WHERE site IS NOT NULL;
        CREATE INDEX page_gone ON page (key) WHERE gone IS NOT NULL;
        CREATE INDEX page_without_file ON page (id) WHERE file IS NULL""";

    private static final String ROWS = """
        INSERT INTO setting (name, value)
            SELECT lower(replace(name, '_', '-')), CASE WHEN name = 'FOLLOW_REPEATS' THEN 'true' ELSE value END
            FROM rule WHERE name <> 'SITE' ORDER BY name, value;
        UPDATE task SET vouched = true WHERE kind = 0;
        UPDATE task SET skip_site = '$UNKNOWN' WHERE skip = 'off_site';
        UPDATE page SET gone = $GONE WHERE $GONE IS NOT NULL;
        UPDATE task SET etag = NULL, last_modified = NULL WHERE key IN (SELECT key FROM page WHERE gone IS NOT NULL);
        UPDATE crawl SET pages = pages - (SELECT count(*) FROM page WHERE gone IS NOT NULL);
        DROP TABLE rule""";

    /**
     * Version 2 passed over some linked files, which only a page that is read again brings up. A page's large columns come last, since
     * SQLite reaches a column only through those before it.
     */
    private static final String TO_VERSION_3 = """
        ALTER TABLE crawl ADD COLUMN refreshes integer NOT NULL DEFAULT 0;
        ALTER TABLE task ADD COLUMN anchors $BYTES;
        ALTER TABLE page ADD COLUMN digest bigint;
        ALTER TABLE page ADD COLUMN change text NOT NULL DEFAULT 'new';
        ALTER TABLE page ADD COLUMN changed_in integer NOT NULL DEFAULT 0;
        ALTER TABLE page ADD COLUMN bytes integer NOT NULL DEFAULT 0;
        ALTER TABLE page ADD COLUMN text_zstd $BYTES NOT NULL DEFAULT '';
        ALTER TABLE page ADD COLUMN raw_zstd $BYTES NOT NULL DEFAULT '';
        CREATE INDEX page_changed ON page (changed_in, id, change) WHERE changed_in > 0;
        UPDATE task SET etag = NULL, last_modified = NULL
            WHERE file IS NULL AND EXISTS (SELECT 1 FROM setting WHERE name = 'files')""";

    /** The old values go at once, so that SQLite fills their room with the next pages. */
    private static final String COMPRESS_PAGE =
            "UPDATE page SET text = '', raw = '', bytes = ?, text_zstd = ?, raw_zstd = ? WHERE id = ?";

    private Migration() {}

    static void from(int version, Sql sql, Schema.Types types) throws SQLException {
        if (version == 1) {
            toVersion2(sql, types);
        }
        types.execute(sql, TO_VERSION_3);
        compressPages(sql);
        types.execute(sql, "ALTER TABLE page DROP COLUMN raw; ALTER TABLE page DROP COLUMN text");
    }

    private static void compressPages(Sql sql) throws SQLException {
        for (long lastId = 0; ; ) {
            Reports.Chunk chunk = Reports.pagesAfter(sql, 2, lastId, "true");
            if (chunk.isEmpty()) {
                return;
            }
            Sql.Batch rows = sql.batch(COMPRESS_PAGE);
            Weft.offload(() -> chunk.pages().forEach((id, page) -> {
                PageRow row = PageRow.of(page);
                rows.add(row.bytes(), row.textZstd(), row.rawZstd(), id);
            }));
            rows.run();
            lastId = chunk.lastId();
        }
    }

    private static void toVersion2(Sql sql, Schema.Types types) throws SQLException {
        List<String> sites =
                sql.list("SELECT value FROM rule WHERE name = 'SITE'", row -> Sites.nameOf(row.getString(1)));
        types.execute(sql, TABLES);
        types.execute(sql, ROWS.replace("$GONE", GONE_IN_VERSION_1).replace("$UNKNOWN", Sites.UNKNOWN));
        Rules rules = Rules.load(sql, null);
        rules.sites().add(sql, sites);
        // Each gets its site's name, or becomes a task if it is only a "www." away from a site.
        new Rejudging(sql, rules).skipsOffSite();
    }
}

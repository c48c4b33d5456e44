package weft.crawl.db;

import java.nio.file.Path;
import weft.it.Backend;
import weft.it.CrawlFixture;

/** Starts a crawl on an older database, and kills it where a trigger holds it up: as it compresses the last page. */
final class KilledConversion {
    /** It writes more than the cache holds, so that the unfinished transaction reaches the disk. */
    private static final String STALL_IN_SQLITE = """
        BEGIN
            UPDATE page SET title = zeroblob(50000000) WHERE id = new.id;
            SELECT count(*) FROM (WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1e9) SELECT i FROM n);
        END""";

    private static final String STALL_IN_POSTGRESQL =
            "CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(50); RETURN NEW; END'";
    private static final String STALLED =
            "FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND application_name = current_schema()";

    private KilledConversion() {}

    static void in(CrawlFixture fixture) throws Exception {
        Backend backend = fixture.backend;
        String location = fixture.location;
        boolean sqlite = backend == Backend.SQLITE;
        String trigger = "CREATE TRIGGER stall AFTER UPDATE OF raw ON page FOR EACH ROW WHEN (new.id = "
                + backend.execute(location, "SELECT max(id) FROM page") + ") ";
        backend.execute(
                location,
                sqlite ? trigger + STALL_IN_SQLITE : STALL_IN_POSTGRESQL + "; " + trigger + "EXECUTE FUNCTION stall()");
        Process crawl = fixture.start("crawl", "--proxy", fixture.site.url(""));
        try {
            CrawlFixture.waitUntil(() -> sqlite
                    ? Path.of(location + "-wal").toFile().length() > 1 << 20
                    : !backend.execute(location, "SELECT pid " + STALLED).isEmpty());
        } finally {
            crawl.destroyForcibly().waitFor();
        }
        if (!sqlite) { // The server would notice the kill only when the trigger has ended.
            backend.execute(location, "SELECT pg_terminate_backend(pid) " + STALLED);
        }
        backend.execute(location, "DROP TRIGGER stall" + (sqlite ? "" : " ON page"));
    }
}

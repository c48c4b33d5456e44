package weft.crawl.db;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import weft.Weft;
import weft.crawl.sql.PostgresSession;
import weft.crawl.sql.Sql;
import weft.http.schedule.PermitSource;

/** The leases of the crawlers on a database, and their turns at each host. All times are the server's. */
final class PostgresPeers implements PermitSource {
    static final String TABLES = """
        CREATE TABLE crawler (id bigint PRIMARY KEY, expires timestamptz NOT NULL, lease interval NOT NULL);
        CREATE TABLE host (name text PRIMARY KEY, rests_until timestamptz NOT NULL);
        CREATE TABLE turn (
            host text, owner bigint,
            held integer NOT NULL, wanted integer NOT NULL, sending boolean NOT NULL,
            since timestamptz NOT NULL,
            PRIMARY KEY (host, owner))
        """;

    static final String TO_VERSION_2 = "ALTER TABLE host ADD COLUMN deferred_until bigint NOT NULL DEFAULT 0";

    private static final String RENEW = """
        INSERT INTO crawler SELECT ?, clock_timestamp() + lease, lease FROM (SELECT ? * interval '1ms' AS lease) AS given
        ON CONFLICT (id) DO UPDATE SET expires = excluded.expires""";

    /** No lease could be renewed while the server was down, so none ends just after it starts. */
    private static final String EXPIRED = "clock_timestamp() > greatest(expires, pg_postmaster_start_time() + lease)";

    private static final String ORPHANED = "state = 'working' AND owner NOT IN (SELECT id FROM crawler)";

    /** It locks the host's row, so that crawlers settle one at a time. */
    private static final String REST = """
        INSERT INTO host VALUES (?, clock_timestamp() + ? * interval '1us', ?)
        ON CONFLICT (name) DO UPDATE SET rests_until = greatest(host.rests_until, excluded.rests_until),
            deferred_until = greatest(host.deferred_until, excluded.deferred_until)
        RETURNING ceil(extract(epoch FROM rests_until - clock_timestamp()) * 1e6)::bigint, deferred_until""";

    private static final String FORGET_RESTED = """
        DELETE FROM host WHERE name IN (
            SELECT name FROM host
            WHERE rests_until < clock_timestamp() AND deferred_until < extract(epoch FROM clock_timestamp()) * 1000
            FOR UPDATE SKIP LOCKED)""";

    /** A deferral lasts for a run, which ends with its last crawler. */
    private static final String END_DEFERRALS =
            "UPDATE host SET deferred_until = 0 WHERE deferred_until > 0 AND NOT EXISTS (SELECT FROM crawler WHERE NOT "
                    + EXPIRED + ")";

    private static final String OTHERS = """
        SELECT coalesce(sum(held), 0), coalesce(sum(wanted), 0), coalesce(bool_or(sending), false),
            coalesce(sum(wanted) FILTER (WHERE since < coalesce(
                (SELECT since FROM turn WHERE host = ? AND owner = ? AND wanted > 0), 'infinity')), 0)
        FROM turn JOIN crawler ON id = owner WHERE host = ? AND owner <> ?""";

    /** A crawler goes to the back of the queue when it gets a turn, and when it begins to want one. */
    private static final String REPORT = """
        INSERT INTO turn VALUES (?, ?, ?, ?, ?, clock_timestamp())
        ON CONFLICT (host, owner) DO UPDATE SET held = excluded.held, wanted = excluded.wanted, sending = excluded.sending,
            since = CASE WHEN ? OR turn.wanted = 0 THEN excluded.since ELSE turn.since END""";

    private record Others(int held, int wanted, boolean sending, int wantedEarlier) {}

    private record Pause(Duration rest, Instant deferredUntil) {}

    private record Report(int held, int wanted, boolean sending, Instant deferredUntil) {
        boolean isIdle() {
            return held == 0 && wanted == 0;
        }
    }

    private final long self;
    private final Database database;
    private final PostgresSession session;
    private final Duration lease;
    private final Runnable onChange;

    /** What the others know of this crawler, at the hosts where it has or wants a turn. */
    private final Map<String, Report> reported = new HashMap<>();

    PostgresPeers(long self, Database database, PostgresSession session, Duration lease, Runnable onChange) {
        this.self = self;
        this.database = database;
        this.session = session;
        this.lease = lease;
        this.onChange = onChange;
    }

    /** The end of the latest lease that still runs, in the server's milliseconds; or 0. */
    static long lastLeaseEnd(Sql sql) throws SQLException {
        return sql.number("SELECT (extract(epoch FROM max(expires)) * 1000)::bigint FROM crawler WHERE NOT " + EXPIRED);
    }

    /** Reaping has a tasklet of its own, since it waits for writers, and renewal must not. */
    PostgresPeers start() {
        database.claim(sql -> sql.update(END_DEFERRALS));
        renew();
        reap();
        everyThirdOfLease(this::renew);
        everyThirdOfLease(this::reap);
        return this;
    }

    @Override
    public Grant settle(String host, Demand demand) {
        return session.transact("BEGIN", sql -> {
            Pause pause = sql.list(
                            REST,
                            row -> new Pause(
                                    Duration.of(row.getLong(1), ChronoUnit.MICROS),
                                    Instant.ofEpochMilli(row.getLong(2))),
                            host,
                            TimeUnit.MICROSECONDS.convert(demand.rest()),
                            demand.deferredUntil().toEpochMilli())
                    .getFirst();
            Others others = sql.list(
                            OTHERS,
                            row -> new Others(row.getInt(1), row.getInt(2), row.getBoolean(3), row.getInt(4)),
                            host,
                            self,
                            host,
                            self)
                    .getFirst();
            int turns = others.sending ? 0 : demand.permitsDue(others.held, others.wantedEarlier, pause.rest);
            Report report = new Report(
                    demand.held() + turns,
                    demand.wanted() - turns,
                    demand.sending() || (demand.spaced() && turns > 0),
                    pause.deferredUntil);
            // Without a change there is no notice, or two crawlers that wait would wake each other for ever.
            if ((save(sql, host, report, turns > 0) || turns > 0) && others.wanted > 0) {
                Notices.send(sql, self, Notices.TURNS, Set.of(host));
            }
            return new Grant(turns, pause.rest, pause.deferredUntil);
        });
    }

    /** Returns whether the others may have something to learn from it. */
    private boolean save(Sql sql, String host, Report report, boolean gotTurn) throws SQLException {
        if (report.isIdle()) {
            reported.remove(host);
            return sql.update("DELETE FROM turn WHERE host = ? AND owner = ?", host, self) > 0;
        }
        sql.update(REPORT, host, self, report.held, report.wanted, report.sending, gotTurn);
        return !report.equals(reported.put(host, report));
    }

    /** Gives up this crawler's tasks and turns at once. */
    void leave() {
        dismiss("id = " + self);
        database.claim(sql -> sql.update(END_DEFERRALS) + sql.update(FORGET_RESTED));
    }

    private void renew() {
        session.use(connection -> new Sql(connection).update(RENEW, self, lease.toMillis()));
    }

    private void reap() {
        database.claim(sql -> sql.update(FORGET_RESTED));
        if (database.claim(sql -> sql.exists("SELECT FROM crawler WHERE " + EXPIRED)
                || sql.exists("SELECT FROM task WHERE " + ORPHANED))) {
            dismiss(EXPIRED);
            onChange.run();
        }
    }

    private void dismiss(String whom) {
        database.write(sql -> {
            sql.update("DELETE FROM crawler WHERE " + whom);
            sql.update("DELETE FROM turn WHERE owner NOT IN (SELECT id FROM crawler)");
            Notices.send(sql, self, Notices.TASKS, Set.of(Database.ANY_HOST));
            Notices.send(sql, self, Notices.TURNS, Set.of(Database.ANY_HOST));
            return sql.update("UPDATE task SET state = 'new' WHERE " + ORPHANED);
        });
    }

    private void everyThirdOfLease(Runnable chore) {
        Weft.spawnDaemon(() -> {
            while (true) {
                Weft.sleep(lease.dividedBy(3));
                chore.run();
            }
        });
    }
}

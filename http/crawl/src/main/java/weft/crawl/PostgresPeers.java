package weft.crawl;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import weft.Weft;

/** The leases of the crawlers on a database, and their turns at each host. All times are the server's. */
final class PostgresPeers implements Peers {
    static final String TABLES = """
        CREATE TABLE crawler (id bigint PRIMARY KEY, expires timestamptz NOT NULL, lease interval NOT NULL);
        CREATE TABLE host (name text PRIMARY KEY, rests_until timestamptz NOT NULL);
        CREATE TABLE turn (
            host text, owner bigint,
            held integer NOT NULL, wanted integer NOT NULL, sending boolean NOT NULL,
            since timestamptz NOT NULL,
            PRIMARY KEY (host, owner))
        """;

    private static final String RENEW = """
        INSERT INTO crawler SELECT ?, clock_timestamp() + lease, lease FROM (SELECT ? * interval '1ms' AS lease) AS given
        ON CONFLICT (id) DO UPDATE SET expires = excluded.expires""";

    /** No lease could be renewed while the server was down, so none ends just after it starts. */
    private static final String EXPIRED = "clock_timestamp() > greatest(expires, pg_postmaster_start_time() + lease)";

    private static final String ORPHANED = "state = 'working' AND owner NOT IN (SELECT id FROM crawler)";

    /** It locks the host's row, so that crawlers settle one at a time. */
    private static final String REST = """
        INSERT INTO host VALUES (?, clock_timestamp() + ? * interval '1us')
        ON CONFLICT (name) DO UPDATE SET rests_until = greatest(host.rests_until, excluded.rests_until)
        RETURNING ceil(extract(epoch FROM rests_until - clock_timestamp()) * 1e6)::bigint""";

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

    private final long self;
    private final Database database;
    private final PostgresSession session;
    private final Duration lease;
    private final Runnable onChange;

    /** What the others know of this crawler, by host. */
    private final Map<String, List<Object>> reported = new HashMap<>();

    PostgresPeers(long self, Database database, PostgresSession session, Duration lease, Runnable onChange) {
        this.self = self;
        this.database = database;
        this.session = session;
        this.lease = lease;
        this.onChange = onChange;
    }

    /** Reaping has a tasklet of its own, since it waits for writers, and renewal must not. */
    PostgresPeers start() {
        renew();
        reap();
        everyThirdOfLease(this::renew);
        everyThirdOfLease(this::reap);
        return this;
    }

    @Override
    public long self() {
        return self;
    }

    @Override
    public Grant settle(String host, Demand demand) {
        return session.transact("BEGIN", sql -> {
            Duration rest = Duration.of(
                    sql.number(REST, host, TimeUnit.MICROSECONDS.convert(demand.rest())), ChronoUnit.MICROS);
            Others others = sql.list(
                            OTHERS,
                            row -> new Others(row.getInt(1), row.getInt(2), row.getBoolean(3), row.getInt(4)),
                            host,
                            self,
                            host,
                            self)
                    .getFirst();
            Grant grant = others.sending ? new Grant(0, rest) : demand.grant(others.held, others.wantedEarlier, rest);
            int turns = grant.turns();
            List<Object> state = List.of(
                    demand.held() + turns, demand.wanted() - turns, demand.sending() || (demand.spaced() && turns > 0));
            sql.update(REPORT, host, self, state.get(0), state.get(1), state.get(2), turns > 0);
            // Without a change there is no notice, or two crawlers that wait would wake each other for ever.
            if ((!state.equals(reported.put(host, state)) || turns > 0) && others.wanted > 0) {
                Notices.send(sql, self, Notices.TURNS, Set.of(host));
            }
            return grant;
        });
    }

    /** Gives up this crawler's tasks and turns at once. */
    void leave() {
        dismiss("id = " + self);
    }

    private void renew() {
        session.use(connection -> new Sql(connection).update(RENEW, self, lease.toMillis()));
    }

    private void reap() {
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

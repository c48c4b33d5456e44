package weft.crawl;

import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.crawl.read.Link;
import weft.http.url.Url;

/** A running crawler's transactions. Each can be run twice without harm. */
final class Store {
    private static final String REVISITS = " AND roles <> 0";

    private final Database database;
    private final long self;
    private final long runStart = System.currentTimeMillis();
    private final RecentLinks seen = new RecentLinks();

    /** The revision of the rules that {@link #seen} was judged by; or null if its transaction may have been lost. */
    private @Nullable Long seenUnder;

    private volatile Rules rules;

    Store(Database database, long self, Plan plan) {
        this.database = database;
        this.self = self;
        this.rules = database.write(sql -> {
            Rules begun = new Setup(sql, database).begin(plan);
            release(sql);
            database.announce(sql, Set.of(Database.ANY_HOST));
            return begun;
        });
    }

    /** As of the last claim or commit. */
    Rules rules() {
        return rules;
    }

    List<Url> seeds() {
        return database.read(sql -> sql.list(
                "SELECT url, key, kind FROM task WHERE kind = 0 ORDER BY id",
                row -> Task.readLink(row).url()));
    }

    /** One step along the index for each, however many tasks they have. */
    List<String> hostsWithNewTasks() {
        return database.claim(sql -> sql.list("""
        WITH RECURSIVE hosts (name) AS (
            SELECT min(host) FROM task WHERE state = 'new'
            UNION ALL
            SELECT (SELECT min(host) FROM task WHERE state = 'new' AND host > name) FROM hosts WHERE name IS NOT NULL)
        SELECT name FROM hosts WHERE name IS NOT NULL""", row -> row.getString(1)));
    }

    /** Takes up to so many tasks of each host, those nearest to a seed first. */
    Map<String, List<Task>> claim(Map<String, Integer> wanted) {
        return database.claim(sql -> {
            rules = Rules.load(sql, rules);
            long room = room(sql);
            Map<String, List<Task>> claimed = new HashMap<>();
            for (Map.Entry<String, Integer> each : wanted.entrySet()) {
                List<Task> tasks = claim(sql, each.getKey(), Math.min(each.getValue(), room), "");
                if (room < each.getValue()) {
                    tasks.addAll(claim(sql, each.getKey(), each.getValue() - tasks.size(), REVISITS));
                }
                room = Math.max(0, room - tasks.size());
                tasks.sort(Comparator.comparingInt(Task::depth).thenComparingLong(Task::id));
                claimed.put(each.getKey(), tasks);
            }
            rules = Rules.load(sql, rules); // A task may have come with rules of its own.
            return claimed;
        });
    }

    /** Returns the hosts whose tasks have changed. */
    Set<String> commit(List<Outcome> outcomes) {
        Set<String> hosts = database.write(sql -> {
            Set<String> changed = commit(sql, outcomes);
            database.announce(sql, changed);
            return changed;
        });
        seenUnder = rules.revision();
        return hosts;
    }

    /** For a crawler that holds no task. Any that are still in its name were cut off, or lost with a connection. */
    void release() {
        if (database.claim(sql -> sql.exists("SELECT 1 FROM task WHERE state = 'working' AND owner = ?", self))) {
            database.write(this::release);
        }
    }

    boolean isFinished() {
        return database.read(sql -> {
            rules = Rules.load(sql, rules);
            return !sql.exists("SELECT 1 FROM task WHERE state = 'working'")
                    && !sql.exists("SELECT 1 FROM task WHERE state = 'new'" + (room(sql) > 0 ? "" : REVISITS));
        });
    }

    private boolean release(Sql sql) throws SQLException {
        return sql.update("UPDATE task SET state = 'new' WHERE state = 'working' AND owner = ?", self) > 0;
    }

    /** How many more tasks could each bring a page. */
    private long room(Sql sql) throws SQLException {
        return rules.limitsPages()
                ? Math.max(
                        0,
                        rules.maxPages()
                                - sql.number(
                                        "SELECT pages + (SELECT count(*) FROM task WHERE state = 'working') FROM crawl"))
                : Long.MAX_VALUE;
    }

    private List<Task> claim(Sql sql, String host, long most, String condition) throws SQLException {
        String picked = "SELECT id FROM task WHERE state = 'new'" + condition
                + " AND host = ? ORDER BY depth, id LIMIT ?" + database.lockingClause();
        return sql.list(
                "WITH picked AS MATERIALIZED (" + picked
                        + ") UPDATE task SET state = 'working', owner = ? WHERE id IN (SELECT id FROM picked) RETURNING "
                        + Task.COLUMNS,
                Task::read,
                host,
                most,
                self);
    }

    private Set<String> commit(Sql sql, List<Outcome> outcomes) throws SQLException {
        Commit commit = new Commit(sql);
        Rules before = Rules.load(sql, rules);
        List<Outcome> ended = commit.end(outcomes);
        List<Outcome.Read> reads = commit.store(
                ended.stream()
                        .filter(Outcome.Read.class::isInstance)
                        .map(Outcome.Read.class::cast)
                        .toList(),
                before.maxPages());
        commit.endRedirectTargets(reads);

        List<String> seedSites = reads.stream()
                .filter(read -> read.task().kind() == Link.Kind.SEED
                        && read.task().validators() == null) // Later, it may be to a sign-on page.
                .map(read -> read.source().url().authority())
                .toList();
        Rules current =
                seedSites.isEmpty() ? before : new Setup(sql, database).change(before, before.withSites(seedSites));
        rules = current;
        Set<String> hosts = addLinks(sql, current, ended, reads);
        outcomes.forEach(outcome -> hosts.add(outcome.task().url().host()));
        return current.limitsPages() || current.revision() != before.revision() ? Set.of(Database.ANY_HOST) : hosts;
    }

    private Set<String> addLinks(Sql sql, Rules current, List<Outcome> ended, List<Outcome.Read> reads)
            throws SQLException {
        if (!Objects.equals(seenUnder, current.revision())) {
            seen.clear();
        }
        seenUnder = null;
        Intake intake = new Intake(sql, current, seen, runStart);
        Repeats repeats = new Repeats(sql, reads);
        for (Outcome.Read read : reads) {
            Task.Ancestry counted = repeats.count(read);
            Task.Ancestry ancestry = counted == null && current.followsRepeats() ? Task.Ancestry.NONE : counted;
            read.links().forEach(link -> intake.add(link, read.task().depth() + 1, read.fromPublic(), ancestry));
        }
        for (Outcome outcome : ended) {
            if (outcome instanceof Outcome.Unread unread) {
                unread.sitemaps()
                        .forEach(link ->
                                intake.add(link, unread.task().depth() + 1, unread.fromPublic(), Task.Ancestry.NONE));
            }
        }
        repeats.flush();
        return intake.flush();
    }
}

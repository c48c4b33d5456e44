package weft.crawl.db;

import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.crawl.db.LinkInserter.Referrer;
import weft.crawl.read.Link;
import weft.crawl.rules.Folders;
import weft.crawl.rules.Rules;
import weft.crawl.rules.Sites;
import weft.crawl.sql.Sql;
import weft.http.memory.RecentlyUsed;

/** A running crawler's transactions. Each can be run twice without harm. */
public final class TaskStore {
    private static final String REVISITS = " AND (roles <> 0 OR needed)";

    /** What came of a commit. */
    public record Committed(Set<String> changedHosts, List<Outcome.Read> seedsOnNewSites) {}

    private final Database database;
    private final long self;
    private final long runStart = System.currentTimeMillis();

    /** The links that came up last. Most of a page's are among them, and cost the database nothing. It takes up to 12 MB. */
    private final LinkInserter.Seen seen = new LinkInserter.Seen(new Sightings(400_000), new RecentlyUsed<>(20_000));

    /** The revision of the rules that {@link #seen} was judged by; or null if its transaction may have been lost. */
    private @Nullable Long seenUnder;

    /** The connection that {@link #seen} and {@link #rules} came by. */
    private int connection;

    private volatile Rules rules;

    public TaskStore(Database database, long self, Rules rules) {
        this.database = database;
        this.self = self;
        this.rules = rules;
        this.connection = database.connections();
        release();
    }

    /** As of the last claim or commit. */
    public Rules rules() {
        return rules;
    }

    /** The next so many after that one, in the database's order. Each is one step along an index. */
    public List<String> hostsWithNewTasks(String after, int most) {
        return database.claim(sql -> {
            rules = Rules.load(sql, rules);
            String next = "SELECT min(host) FROM task WHERE " + claimable(sql) + " AND host > ";
            return sql.list(
                    "WITH RECURSIVE hosts (name, n) AS (SELECT (" + next + "?), 1 UNION ALL SELECT (" + next
                            + "name), n + 1 FROM hosts WHERE name IS NOT NULL AND n < ?)"
                            + " SELECT name FROM hosts WHERE name IS NOT NULL ORDER BY n",
                    row -> row.getString(1),
                    after,
                    most);
        });
    }

    /** Takes up to so many tasks of each host, those nearest to a seed first. */
    public Map<String, List<Task>> claim(Map<String, Integer> wanted) {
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

    public Committed commit(List<Outcome> outcomes) {
        Committed committed = database.write(sql -> {
            Committed result = commit(sql, outcomes);
            database.announce(sql, result.changedHosts);
            return result;
        });
        seenUnder = rules.revision();
        return committed;
    }

    /** Takes up the deferred tasks whose time has come. Returns whether there were any. */
    public boolean reopenDeferred() {
        return database.write(sql -> {
            int reopened = sql.update(
                    Setup.REOPEN + ", retry_at = NULL WHERE retry_at <= ? AND state = 'failed'",
                    System.currentTimeMillis());
            database.announce(sql, reopened > 0 ? Set.of(Database.ANY_HOST) : Set.of());
            return reopened > 0;
        });
    }

    /** For a crawler that holds no task. Any that are still in its name were cut off, or lost with a connection. */
    public void release() {
        if (database.claim(sql -> sql.exists("SELECT 1 FROM task WHERE state = 'working' AND owner = ?", self))) {
            database.write(this::release);
        }
    }

    /** How many tasks are left, over all crawlers. It reads an index through. */
    public long countQueue() {
        return database.read(
                sql -> sql.number(
                        "SELECT (SELECT count(*) FROM task WHERE state = 'new') + (SELECT count(*) FROM task WHERE state = 'working')"));
    }

    public boolean isFinished() {
        return database.read(sql -> {
            rules = Rules.load(sql, rules);
            return !sql.exists("SELECT 1 FROM task WHERE state = 'working'")
                    && !sql.exists("SELECT 1 FROM task WHERE " + claimable(sql));
        });
    }

    private boolean release(Sql sql) throws SQLException {
        return sql.update("UPDATE task SET state = 'new' WHERE state = 'working' AND owner = ?", self) > 0;
    }

    /** At the page limit, only the tasks that have been read before are, and those that a page needs. */
    private String claimable(Sql sql) throws SQLException {
        return "state = 'new'" + (room(sql) > 0 ? "" : REVISITS);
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

    private Committed commit(Sql sql, List<Outcome> outcomes) throws SQLException {
        boolean reconnected = connection != database.connections();
        connection = database.connections();
        Rules current = Rules.load(sql, reconnected ? null : rules);
        rules = current;
        if (reconnected || !Objects.equals(seenUnder, current.revision())) {
            seen.clear();
        }
        seenUnder = null;

        Commit commit = new Commit(sql);
        List<Outcome> ended = commit.end(outcomes);
        PageTable pages = new PageTable(sql);
        List<Outcome.Read> reads = pages.update(ended, current.maxPages());
        commit.endRedirectTargets(reads);

        List<Outcome.Read> movedSeeds =
                reads.stream().filter(TaskStore::movesSeed).toList();
        List<String> newSites = current.sites()
                .add(sql, movedSeeds.stream().map(TaskStore::siteOf).toList());
        boolean widened = new Rejudging(sql, current).whatLedTo(newSites);
        if (current.keepsToFolders() && reads.stream().anyMatch(TaskStore::movesFolder)) {
            current = Rules.revise(sql);
            new Rejudging(sql, current).everything();
            widened = true;
        }

        Set<String> hosts = new HashSet<>(addLinks(sql, current, ended, reads));
        pages.markStranded(ended);
        outcomes.forEach(outcome -> hosts.add(outcome.task().url().host()));
        if (widened || current.limitsPages()) {
            hosts.add(Database.ANY_HOST);
        }
        return new Committed(
                hosts,
                movedSeeds.stream()
                        .filter(read -> newSites.contains(siteOf(read)))
                        .toList());
    }

    /** Only a first visit counts. Later, the redirect may be to a sign-on page. */
    private static boolean movesSeed(Outcome.Read read) {
        Task task = read.task();
        return task.kind() == Link.Kind.SEED
                && task.validators() == null
                && !siteOf(read).equals(Sites.nameOf(task.url()));
    }

    private static boolean movesFolder(Outcome.Read read) {
        Task task = read.task();
        Task.Validators last = task.validators();
        return task.kind() == Link.Kind.SEED
                && (last == null
                        ? Folders.moves(task.url(), read.reached())
                        : !last.answeredBy().equals(read.source().key()));
    }

    private static String siteOf(Outcome.Read read) {
        return Sites.nameOf(read.reached());
    }

    private Set<String> addLinks(Sql sql, Rules current, List<Outcome> ended, List<Outcome.Read> reads)
            throws SQLException {
        LinkInserter inserter = new LinkInserter(sql, current, seen, runStart);
        Repeats repeats = new Repeats(sql, reads);
        for (Outcome.Read read : reads) {
            Task.Ancestry counted = repeats.count(read);
            Task.Ancestry ancestry = counted == null && current.followsRepeats() ? Task.Ancestry.NONE : counted;
            Referrer page =
                    new Referrer(read.reached().toString(), read.task().depth() + 1, read.fromPublic(), ancestry);
            inserter.addAll(read.links().vouched(), true, page);
            inserter.addAll(read.links().others(), false, page);
            inserter.addAll(
                    read.links().repeats(), false, new Referrer(page.url(), page.depth(), page.isPublic(), null));
            inserter.addAll(read.links().needed(), false, page.atDepth(1));
        }
        for (Outcome outcome : ended) {
            if (outcome instanceof Outcome.Unread unread) {
                inserter.addAll(
                        unread.sitemaps(),
                        true,
                        new Referrer(null, unread.task().depth() + 1, unread.fromPublic(), Task.Ancestry.NONE));
            } else if (outcome instanceof Outcome.Loaded loaded) {
                int nesting =
                        loaded.task().kind().isCrawled() ? 1 : loaded.task().depth() + 1;
                inserter.addAll(
                        loaded.assets(),
                        false,
                        new Referrer(loaded.reached().toString(), nesting, loaded.fromPublic(), Task.Ancestry.NONE));
            }
        }
        repeats.flush();
        return inserter.flush();
    }
}

package weft.crawl;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weft.crawl.read.Link;
import weft.http.ResponseHead;
import weft.http.url.Url;

/** What changes a crawl's rules or reopens its tasks, within one write transaction. */
final class Setup {
    private static final int CHUNK = 1000;
    private static final String REOPEN = "UPDATE task SET state = 'new', round = round + 1";

    /** Credentials are not stored, so a run may have lacked them. */
    private static final Set<Integer> DENIALS = Set.of(401, 403, 407);

    private final Sql sql;
    private final Object database;

    Setup(Sql sql, Object database) {
        this.sql = sql;
        this.database = database;
    }

    /** A plan with seeds states all the rules. One that resumes, or adds seeds, states only those that it changes. */
    Rules begin(Plan plan) throws SQLException {
        Rules old = Rules.load(sql, null);
        List<String> sites = plan.seeds().stream().map(Url::authority).toList();
        if (old.sites().isEmpty() && sites.isEmpty() && !plan.follow()) {
            throw CrawlException.refused(database + " has no seeds yet. Name a URL to start from");
        }
        Map<Rules.Name, Set<String>> entries = old.withSites(sites);
        if (!plan.addSeeds() && !old.sites().containsAll(sites)) {
            if (sql.exists("SELECT 1 FROM task WHERE state <> 'failed' OR roles <> 0")) {
                refuseOtherSites(old, sites);
            }
            sql.update("DELETE FROM task"); // Nothing was ever read, so the old seeds were most likely mistyped.
            entries.put(Rules.Name.SITE, Set.copyOf(sites));
        }
        if (!sites.isEmpty() && !plan.addSeeds()) {
            entries.keySet().retainAll(Set.of(Rules.Name.SITE));
        }
        entries.putAll(plan.rules());
        Rules rules = change(old, entries);
        addSeeds(rules, plan.seeds());
        reopenEnded(plan);
        return rules;
    }

    void addSeeds(Rules rules, List<Url> seeds) throws SQLException {
        Intake intake = new Intake(sql, rules, new HashMap<>(), 0);
        seeds.forEach(seed -> intake.add(Link.to(seed, Link.Kind.SEED), 0, false, Task.Ancestry.NONE));
        intake.flush();
    }

    /** Saves the entries, and takes up what the old rules had left out. */
    Rules change(Rules old, Map<Rules.Name, Set<String>> entries) throws SQLException {
        if (entries.equals(old.entries())) {
            return old;
        }
        Rules rules = Rules.save(sql, entries);
        rejudgeSkips(rules);
        rejudgeTasks(rules);
        return rules;
    }

    private void refuseOtherSites(Rules rules, List<String> sites) {
        for (String site : sites) {
            if (!rules.sites().isEmpty() && !rules.sites().contains(site)) {
                String known = rules.sites().stream().sorted().limit(3).collect(Collectors.joining(", "));
                throw CrawlException.refused(database + " holds a crawl of " + known
                        + (rules.sites().size() > 3 ? " and more" : "") + ", not of " + site
                        + ". Use another database (--db), or add the site on purpose (--add-seeds)");
            }
        }
    }

    private void reopenEnded(Plan plan) throws SQLException {
        // None of these was the page's own doing, and each may be mended by now.
        StringBuilder which =
                new StringBuilder("error IN ('robots', 'blocked', 'write') OR (kind = 0 AND skip = 'robots')");
        if (plan.retryFailed()) {
            String statuses = IntStream.range(400, 600)
                    .filter(status -> ResponseHead.isRetryable(status) || DENIALS.contains(status))
                    .mapToObj(Integer::toString)
                    .collect(Collectors.joining(", "));
            which.append(" OR error IS NOT NULL OR status IN (" + statuses + ") OR skip = 'too_large'");
        }
        if (plan.refresh()) {
            // A skip may have been a maintenance page, so what has been read before gets another chance.
            which.append(" OR (roles & " + Rules.LIST + " <> 0 AND (skip IS NULL OR answered_by IS NOT NULL))");
            which.append(" OR skip = 'robots' OR kind < " + Link.Kind.PLAIN.rank());
        }
        sql.update(REOPEN + " WHERE state IN ('done', 'failed') AND (" + which + ")");
    }

    private void rejudgeSkips(Rules rules) throws SQLException {
        String kept = rules.followsRepeats() ? "'nofollow'" : "'nofollow', 'no_new_text'";
        Sql.Batch deletions = sql.batch("DELETE FROM skip WHERE id = ?");
        Intake intake = new Intake(sql, rules, new RecentLinks(), 0);
        inChunks(
                "skip WHERE reason NOT IN (" + kept + ")",
                row -> {
                    Link link = Task.readLink(row);
                    if (!String.valueOf(rules.judge(link.url(), link.kind(), row.getInt("depth")))
                            .equals(row.getString("reason"))) {
                        deletions.add(row.getLong("id"));
                        intake.add(link, row.getInt("depth"), row.getBoolean("public_only"), Task.Ancestry.NONE);
                    }
                },
                _ -> {
                    deletions.run();
                    return intake.flush();
                });
    }

    private void rejudgeTasks(Rules rules) throws SQLException {
        Sql.Batch reopenings = sql.batch(REOPEN + ", answered_by = NULL WHERE id = ?");
        inChunks(
                "task WHERE state = 'done' AND roles <> " + (Rules.LIST | Rules.PAGE),
                row -> {
                    Link link = Task.readLink(row);
                    boolean hasNewRole = (rules.roles(link.url(), link.kind()) & ~row.getInt("roles")) != 0;
                    if (hasNewRole && rules.judge(link.url(), link.kind(), row.getInt("depth")) == null) {
                        reopenings.add(row.getLong("id"));
                    }
                },
                _ -> reopenings.run());
    }

    private void inChunks(String rows, Sql.RowVisitor visitor, Sql.Work<?> afterChunk) throws SQLException {
        for (List<Long> ids = List.of(0L); !ids.isEmpty(); ) {
            ids = sql.list(
                    "SELECT * FROM " + rows + " AND id > ? ORDER BY id LIMIT " + CHUNK,
                    row -> {
                        visitor.visit(row);
                        return row.getLong("id");
                    },
                    ids.getLast());
            afterChunk.run(sql);
        }
    }
}

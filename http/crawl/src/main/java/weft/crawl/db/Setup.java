package weft.crawl.db;

import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import weft.crawl.CrawlException;
import weft.crawl.db.LinkInserter.Referrer;
import weft.crawl.read.Link;
import weft.crawl.rules.Credentials;
import weft.crawl.rules.Needs;
import weft.crawl.rules.Plan;
import weft.crawl.rules.Recipients;
import weft.crawl.rules.Rules;
import weft.crawl.rules.Settings;
import weft.crawl.rules.Sites;
import weft.crawl.sql.Sql;
import weft.http.ResponseHead;
import weft.http.advice.Setting;
import weft.http.url.Url;

/** What a run changes before its first request, within one write transaction: settings, seeds, and tasks to do again. */
public final class Setup {
    static final String REOPEN = "UPDATE task SET state = 'new', round = round + 1";

    public static final String REOPEN_UNCONDITIONALLY = REOPEN + ", etag = NULL, last_modified = NULL";
    private static final int SEEDS_AT_ONCE = 1000;

    /** A run may have had the wrong credentials. */
    private static final Set<Integer> DENIALS = Set.of(401, 403, 407);

    /** The {@code changes} are for the user: one for each setting that is not what the run before had. */
    public record Begun(Settings settings, Rules rules, List<String> changes) {}

    private final Sql sql;
    private final Database database;

    public Setup(Sql sql, Database database) {
        this.sql = sql;
        this.database = database;
    }

    public Begun begin(Plan plan, Credentials credentials) throws SQLException {
        Rules rules = Rules.load(sql, null);
        if (plan.refresh() != Plan.Refresh.NOTHING) {
            countRefresh(rules);
        }
        Settings earlier = Settings.load(sql);
        boolean isFirstRun = rules.sites().isEmpty() && earlier.values().isEmpty();
        if (rules.sites().isEmpty() && plan.seeds().isEmpty() && !plan.follow()) {
            throw CrawlException.refused(database + " has no seeds yet. Name a URL to start from");
        }
        Settings kept = earlier.with(plan.cleared().stream().collect(Collectors.toMap(name -> name, _ -> List.of())));
        boolean startsOver = !plan.addSeeds() && hasOnlyMistypedSeeds(rules.sites(), plan.seeds());
        if (startsOver) {
            kept = forgetSeeds(kept);
        }
        if (credentials.hasSecretHeaders()) {
            forEachSeed(row -> credentials.addSeed(Task.readLink(row).url()));
        }
        Settings settings = kept.changedBy(plan.changes())
                .with(Map.of(Settings.SECRETS, credentials.checkAgainst(kept.get(Settings.SECRETS), database)))
                .with(Map.of(Settings.SECRET_HOSTS, credentials.recipients()));
        if (credentials.hasSecretHeaders() && !plan.cleared().contains(Settings.SECRETS)) {
            checkRecipients(new Recipients(kept.get(Settings.SECRET_HOSTS), credentials.recipients()), plan.seeds());
        }
        if (settings.has(Settings.FILES) && plan.keeper() == null) {
            throw CrawlException.refused(
                    Setting.of("files"), " needs a folder to store them in: ", Setting.of("keeper"));
        }
        Set<String> changed = settings.namesThatDifferFrom(earlier);
        settings.save(sql);
        if (changed.contains(Settings.FOLDER)) {
            sql.update("UPDATE crawl SET folder_changed = true");
        }
        if (startsOver || !Collections.disjoint(changed, Settings.OF_RULES)) {
            rules = Rules.revise(sql);
            new Rejudging(sql, rules).everything();
        }
        rules = addSeeds(rules, plan.seeds());
        adaptTasks(earlier, settings, rules.needs());
        reopenEnded(plan, rules.needs(), Settings.OF_PACE.containsAll(changed));
        database.announce(sql, Set.of(Database.ANY_HOST));
        List<String> changes = changed.stream()
                .filter(name -> !name.equals(Settings.SECRET_HOSTS) && !name.equals(Settings.ASSETS))
                .map(name -> settings.describeChange(name, earlier))
                .toList();
        return new Begun(settings, rules, isFirstRun ? List.of() : changes);
    }

    /** Returns the rules as they are then. */
    public Rules addSeeds(Rules rules, List<Url> seeds) throws SQLException {
        for (List<Url> some :
                seeds.stream().gather(Gatherers.windowFixed(SEEDS_AT_ONCE)).toList()) {
            List<String> newSites =
                    rules.sites().add(sql, some.stream().map(Sites::nameOf).toList());
            LinkInserter inserter = new LinkInserter(sql, rules, new LinkInserter.Seen(), 0);
            some.forEach(seed -> inserter.add(Link.to(seed, Link.Kind.SEED), true, Referrer.USER));
            inserter.flush();
            new Rejudging(sql, rules).whatLedTo(newSites);
        }
        if (seeds.isEmpty() || !rules.keepsToFolders()) {
            return rules;
        }
        Rules withTheirFolders = Rules.revise(sql);
        new Rejudging(sql, withTheirFolders).everything();
        return withTheirFolders;
    }

    /** A refresh that takes up unfinished work keeps the changes that were found so far, since nobody may have seen them. */
    private void countRefresh(Rules rules) throws SQLException {
        sql.update(
                "UPDATE crawl SET refreshes = refreshes + 1 WHERE EXISTS (SELECT 1 FROM page) AND NOT EXISTS (SELECT 1 FROM task"
                        + " WHERE state IN ('new', 'working') AND (roles <> 0 OR needed OR crawl.pages < ?))",
                rules.maxPages());
    }

    /** Has pages read again for what the new settings want of them, and drops what only the old ones wanted. */
    private void adaptTasks(Settings earlier, Settings settings, Needs needs) throws SQLException {
        if (Needs.haveGrown(earlier, settings)) {
            sql.update(REOPEN_UNCONDITIONALLY + " WHERE state = 'done'");
        }
        if (Needs.haveShrunk(earlier, settings)) {
            Link.Kind lastKept = needs.any() ? Link.Kind.ASSET : Link.Kind.PLAIN;
            sql.update(
                    "DELETE FROM task WHERE kind > ? AND file IS NULL",
                    (needs.checksLinks() ? Link.Kind.OUTSIDE : lastKept).rank());
        }
        if (settings.has(Settings.IGNORE_NOINDEX) && !earlier.has(Settings.IGNORE_NOINDEX)) {
            sql.update(REOPEN_UNCONDITIONALLY + " WHERE state = 'done' AND skip = 'noindex'");
        }
    }

    private void checkRecipients(Recipients recipients, List<Url> newSeeds) throws SQLException {
        forEachSeed(row -> recipients.addStoredSeed(Task.readLink(row).url()));
        newSeeds.forEach(recipients::addSeed);
        recipients.checkSomeSeedIsReached();
    }

    /** Seeds of another site are refused, unless nothing was ever read from the old ones. */
    private boolean hasOnlyMistypedSeeds(Sites sites, List<Url> seeds) throws SQLException {
        Optional<Url> stranger =
                seeds.stream().filter(seed -> !sites.contains(seed)).findFirst();
        if (sites.isEmpty() || stranger.isEmpty()) {
            return false;
        }
        if (sql.exists("SELECT 1 FROM task WHERE state <> 'failed' OR roles <> 0")) {
            throw CrawlException.refused(
                    database + " holds a crawl of " + sites + ", not of "
                            + Sites.nameOf(stranger.get())
                            + ". Name another database with ",
                    Setting.of("database"),
                    ", or add the site on purpose with ",
                    Setting.of("addSeeds"));
        }
        return true;
    }

    /** Returns the settings without the need for those seeds' passwords. */
    private Settings forgetSeeds(Settings settings) throws SQLException {
        Set<String> secrets = new LinkedHashSet<>(settings.get(Settings.SECRETS));
        forEachSeed(row ->
                secrets.remove(Credentials.labelOfPassword(Task.readLink(row).url())));
        sql.update("DELETE FROM task");
        sql.update("DELETE FROM site");
        return settings.with(Map.of(Settings.SECRETS, List.copyOf(secrets), Settings.SECRET_HOSTS, List.of()));
    }

    private void forEachSeed(Sql.RowVisitor visitor) throws SQLException {
        sql.forEach("SELECT url, key, kind FROM task WHERE kind = 0 ORDER BY id", visitor);
    }

    private void reopenEnded(Plan plan, Needs needs, boolean sameSettings) throws SQLException {
        sql.update(
                "UPDATE crawl SET refreshing = false WHERE NOT EXISTS (SELECT 1 FROM task WHERE state IN ('new', 'working') AND (roles <> 0 OR needed))");
        boolean takesAll =
                plan.refresh() == Plan.Refresh.ALL || (plan.refresh() == Plan.Refresh.LISTS && needs.checksLinks());
        if (takesAll && !(sameSettings && sql.exists("SELECT 1 FROM crawl WHERE refreshing"))) {
            reopenAll(needs);
        }
        // None of these was the page's own doing, and each may be mended by now.
        StringBuilder which = new StringBuilder(
                "error IN ('robots', 'blocked', 'write', 'deferred') OR (kind = 0 AND skip = 'robots')");
        if (plan.retryFailed()) {
            String statuses = IntStream.range(400, 600)
                    .filter(status -> ResponseHead.isRetryable(status) || DENIALS.contains(status))
                    .mapToObj(Integer::toString)
                    .collect(Collectors.joining(", "));
            which.append(" OR error IS NOT NULL OR status IN (" + statuses + ") OR skip = 'too_large'");
        }
        if (plan.refresh() == Plan.Refresh.LISTS && !takesAll) {
            // A skip may have been a maintenance page, so what has been read before gets another chance.
            which.append(" OR (roles & " + Rules.LIST + " <> 0 AND (skip IS NULL OR answered_by IS NOT NULL))");
            which.append(" OR skip = 'robots' OR kind < " + Link.Kind.PLAIN.rank());
            which.append(" OR key IN (SELECT key FROM page WHERE gone IS NOT NULL) OR needed OR file IS NOT NULL");
        }
        sql.update(REOPEN + " WHERE state IN ('done', 'failed') AND (" + which + ")");
    }

    /** A check of links forgets the broken ones and finds them anew, so that one which has been taken out is not reported. */
    private void reopenAll(Needs needs) throws SQLException {
        if (needs.checksLinks()) {
            sql.update(
                    "DELETE FROM task WHERE (state = 'failed' OR kind > ?) AND kind <> ? AND file IS NULL AND NOT EXISTS (SELECT 1 FROM page WHERE page.key = task.key AND gone IS NULL)",
                    Link.Kind.PLAIN.rank(),
                    Link.Kind.SEED.rank());
        }
        sql.update((needs.archives() || needs.checksLinks() ? REOPEN_UNCONDITIONALLY : REOPEN)
                + " WHERE state IN ('done', 'failed')");
        sql.update("UPDATE crawl SET refreshing = true");
    }
}

package weft.crawl.db;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.crawl.Skip;
import weft.crawl.read.Link;
import weft.crawl.read.UrlKey;
import weft.crawl.rules.Rules;
import weft.crawl.rules.Sites;
import weft.crawl.rules.Traps;
import weft.crawl.sql.Sql;

/** Turns links into tasks and skips, within one write transaction. */
final class LinkInserter {
    private static final int LARGEST_BATCH = 1000;

    /** A known task is done again if it comes up in a way that allows more: see {@link Sighting#adds}. */
    private static final String ALLOWS_MORE = """
        (excluded.kind < task.kind OR (task.public_only AND NOT excluded.public_only AND task.roles = 0)
            OR (excluded.vouched AND NOT task.vouched) OR ($DEPTH_COUNTS AND excluded.depth < task.depth))""";

    /** The first link to a task that only a redirect had led to is noted, and is no reason to do it again. */
    private static final String ADD =
            """
        INSERT INTO task (key, url, host, kind, depth, public_only, vouched, parent_words, alike_ancestors, parent_repeats, found_on)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (key) DO UPDATE SET
            kind = CASE WHEN excluded.kind < task.kind THEN excluded.kind ELSE task.kind END,
            depth = CASE WHEN $AGAIN AND (excluded.depth < task.depth OR task.kind > $PLAIN) THEN excluded.depth ELSE task.depth END,
            public_only = task.public_only AND (excluded.public_only OR NOT $AGAIN),
            vouched = task.vouched OR excluded.vouched, unlinked = false,
            state = CASE WHEN $AGAIN THEN 'new' ELSE task.state END,
            round = CASE WHEN $AGAIN THEN task.round + 1 ELSE task.round END,
            answered_by = CASE WHEN $AGAIN THEN NULL ELSE task.answered_by END
        WHERE task.unlinked OR $AGAIN""".replace("$AGAIN", ALLOWS_MORE).replace("$PLAIN", String.valueOf(Link.Kind.PLAIN.rank()));

    /** A task that is crawled stays as it is, but is no longer held back by the page limit. */
    private static final String NEED = """
            INSERT INTO task (key, url, host, kind, depth, public_only, found_on, needed) VALUES (?, ?, ?, ?, ?, ?, ?, true)
            ON CONFLICT (key) DO UPDATE SET needed = true,
              kind = CASE WHEN excluded.kind < task.kind THEN excluded.kind ELSE task.kind END,
              state = CASE WHEN excluded.kind < task.kind THEN 'new' ELSE task.state END,
              round = CASE WHEN excluded.kind < task.kind THEN task.round + 1 ELSE task.round END
            WHERE excluded.kind < task.kind OR NOT task.needed""";

    /** The first date that a sitemap gives for a page is a change only if it is later than our visit. */
    private static final String DATE = """
        UPDATE task SET changed_at = ?, state = CASE
            WHEN state IN ('done', 'failed') AND finished_at < ? AND (changed_at > 0 OR finished_at < ?) THEN 'new'
            ELSE state END
        WHERE key = ? AND changed_at < ?""";

    private static final String SKIP = """
        INSERT INTO skip (key, url, reason, kind, depth, public_only, vouched, site, found_on)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (key) DO UPDATE SET reason = excluded.reason, kind = excluded.kind, depth = excluded.depth,
            public_only = excluded.public_only, vouched = excluded.vouched, site = excluded.site
        WHERE excluded.reason NOT IN ('nofollow', 'no_new_text')
            AND (skip.reason IN ('nofollow', 'no_new_text') OR excluded.depth < skip.depth
                OR (excluded.vouched AND NOT skip.vouched))""";

    /**
     * What links inherit from the place where they were found.
     *
     * @param url null for the user, and for robots.txt
     * @param depth theirs: how many links lead to them from a seed, or for assets, from a page
     * @param ancestry null if the page ends a run that brings no new text
     */
    record Referrer(@Nullable String url, int depth, boolean isPublic, Task.@Nullable Ancestry ancestry) {
        static final Referrer USER = new Referrer(null, 0, false, Task.Ancestry.NONE);

        Referrer atDepth(int other) {
            return new Referrer(url, other, isPublic, ancestry);
        }
    }

    /** How a link came up. */
    record Sighting(Link.Kind kind, boolean vouched, int depth, boolean publicOnly, boolean followed) {
        /** Whether the database may have something to learn from this, after that. */
        boolean adds(Sighting earlier, boolean depthCounts) {
            return followed
                    && (!earlier.followed
                            || kind.outranks(earlier.kind)
                            || (vouched && !earlier.vouched)
                            || (earlier.publicOnly && !publicOnly)
                            || (depthCounts && depth < earlier.depth));
        }
    }

    /** The links that the database is known to have: those to crawl, and those that are needed. */
    record Seen(Sightings links, Map<UrlKey, Link.Kind> needs) {
        Seen() {
            this(new Sightings(4096), new HashMap<>());
        }

        void clear() {
            links.clear();
            needs.clear();
        }
    }

    private final Rules rules;
    private final Seen seen;
    private final long runStart;
    private final Sql.Batch tasks;
    private final Sql.Batch needs;
    private final Sql.Batch dates;
    private final Sql.Batch skips;
    private final Set<String> hosts = new HashSet<>();

    LinkInserter(Sql sql, Rules rules, Seen seen, long runStart) {
        this.rules = rules;
        this.seen = seen;
        this.runStart = runStart;
        this.tasks = sql.batch(ADD.replace("$DEPTH_COUNTS", Boolean.toString(rules.limitsDepth())));
        this.needs = sql.batch(NEED);
        this.dates = sql.batch(DATE);
        this.skips = sql.batch(SKIP);
    }

    void add(Link link, boolean vouched, Referrer from) {
        if (!link.kind().isCrawled()) {
            need(link, from);
            return;
        }
        Sighting sighting = new Sighting(
                link.kind(), vouched, from.depth(), from.isPublic(), rules.follows(link) && from.ancestry() != null);
        Sighting earlier = seen.links.get(link.key());
        if (earlier == null || sighting.adds(earlier, rules.limitsDepth())) {
            seen.links.put(link.key(), sighting);
            Skip skip = rules.judge(link.url(), link.kind(), vouched, from.depth());
            if (!sighting.followed) {
                skip(link, rules.follows(link) ? Skip.NO_NEW_TEXT : Skip.NOFOLLOW, sighting, from);
            } else if (skip != null) {
                skip(link, skip, sighting, from);
            } else {
                open(link, sighting, from);
            }
        }
        if (link.changedAt() > 0 && sighting.followed) {
            dates.add(link.changedAt(), runStart, link.changedAt(), link.key().bytes(), link.changedAt());
            hosts.add(link.url().host());
        }
    }

    /** Writes as it goes, since a driver holds a whole batch in memory. */
    void addAll(List<Link> links, boolean vouched, Referrer from) throws SQLException {
        for (Link link : links) {
            add(link, vouched, from);
            if (tasks.size() + needs.size() + dates.size() + skips.size() >= LARGEST_BATCH) {
                flush();
            }
        }
    }

    /** Writes, and returns the hosts that may have new tasks. */
    Set<String> flush() throws SQLException {
        tasks.run();
        needs.run();
        dates.run();
        skips.run();
        return hosts;
    }

    private void need(Link link, Referrer from) {
        Link.Kind earlier = seen.needs.get(link.key());
        if ((earlier == null || link.kind().outranks(earlier))
                && rules.judge(link.url(), link.kind(), false, from.depth()) == null) {
            seen.needs.put(link.key(), link.kind());
            needs.add(
                    link.key().bytes(),
                    link.url().toString(),
                    link.url().host(),
                    link.kind().rank(),
                    from.depth(),
                    from.isPublic(),
                    from.url());
            hosts.add(link.url().host());
        }
    }

    private void open(Link link, Sighting as, Referrer from) {
        Task.Ancestry ancestry = Objects.requireNonNull(from.ancestry());
        tasks.add(
                link.key().bytes(),
                link.url().toString(),
                link.url().host(),
                as.kind.rank(),
                as.depth,
                as.publicOnly,
                as.vouched,
                ancestry.parentWords(),
                ancestry.alike(),
                ancestry.parentRepeats(),
                from.url());
        hosts.add(link.url().host());
    }

    /** An overlong URL stays overlong, so that it is never taken for another. */
    private void skip(Link link, Skip reason, Sighting as, Referrer from) {
        String url = link.url().toString();
        skips.add(
                link.key().bytes(),
                url.substring(0, Math.min(url.length(), Traps.LONGEST_URL + 1)),
                reason.toString(),
                as.kind.rank(),
                as.depth,
                as.publicOnly,
                as.vouched,
                reason == Skip.OFF_SITE ? Sites.nameOf(link.url()) : null,
                from.url());
    }
}

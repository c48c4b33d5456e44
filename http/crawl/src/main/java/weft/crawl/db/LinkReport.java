package weft.crawl.db;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.crawl.FailedUrl;
import weft.crawl.Page;
import weft.crawl.Skip;
import weft.crawl.read.Link;
import weft.crawl.read.Mentions;
import weft.crawl.read.PageSource;
import weft.crawl.read.UrlKey;
import weft.crawl.rules.Settings;
import weft.crawl.sql.Sql;
import weft.http.url.Url;

/**
 * The links that are broken, or those that could not be tested, each with every page that has it. It finds them in the stored
 * pages, so that a crawl need not record its links, and one that has been mended since is not reported.
 */
public final class LinkReport {
    /** The pages are read through once for so many URLs. */
    private static final int CHUNK = 100_000;

    private static final int KEYS_AT_ONCE = 1000;
    private static final int ANCHOR_LISTS_AT_ONCE = 32;

    /**
     * Whether a visitor would meet the same failure. A dead host shows as an unreachable robots.txt. A 403 from another site is most
     * often meant for robots alone.
     */
    private static final String IS_BROKEN = """
        (CASE WHEN error IS NULL THEN status < 600 AND status NOT IN (401, 407, 408, 425, 429, 451, 503)
                AND NOT (status = 403 AND kind = $OUTSIDE)
            WHEN error = 'robots' THEN message LIKE '% is unreachable (dns)%' OR message LIKE '% is unreachable (tls)%'
                OR message LIKE '% is unreachable (connect)%Cannot connect to %'
            ELSE error IN ('invalid_url', 'dns', 'connect', 'tls', 'protocol', 'truncated', 'decode', 'too_many_redirects') END)""".replace("$OUTSIDE", String.valueOf(Link.Kind.OUTSIDE.rank()));

    /** Which links are reported. */
    public enum Verdict {
        BROKEN,
        UNTESTED
    }

    /** A task that is reported. It is {@code linked} once a stored page has been seen to have it. */
    private static final class Finding {
        final long id;
        final FailedUrl recorded;
        boolean linked;

        Finding(long id, FailedUrl recorded) {
            this.id = id;
            this.recorded = recorded;
        }

        Optional<UrlKey> referrer() {
            return Optional.ofNullable(recorded.foundOn())
                    .flatMap(Url::tryParse)
                    .map(UrlKey::of);
        }

        FailedUrl on(@Nullable String page, @Nullable String text) {
            return new FailedUrl(recorded.url(), recorded.status(), recorded.error(), recorded.message(), page, text);
        }
    }

    /** The first chunk's pass through the pages also reports what never became a task. */
    private record Chunk(SequencedMap<UrlKey, Finding> findings, boolean isFirst) {}

    private final Database database;
    private final Supplier<Stream<Page>> pages;
    private final Verdict verdict;
    private final boolean checksLinks;
    private final boolean checksAnchors;

    public LinkReport(Database database, Supplier<Stream<Page>> pages, Verdict verdict, Settings settings) {
        this.database = database;
        this.pages = pages;
        this.verdict = verdict;
        this.checksLinks = settings.checksLinks();
        this.checksAnchors = verdict == Verdict.BROKEN && settings.has(Settings.CHECK_ANCHORS);
    }

    public Stream<FailedUrl> stream() {
        return Stream.iterate(
                        new Chunk(findingsAfter(0), true),
                        chunk -> !chunk.findings.isEmpty() || (chunk.isFirst && checksLinks),
                        chunk -> new Chunk(
                                findingsAfter(
                                        chunk.findings.isEmpty()
                                                ? Long.MAX_VALUE
                                                : chunk.findings.lastEntry().getValue().id),
                                false))
                .flatMap(chunk -> Stream.concat(
                        pages.get().flatMap(page -> linksOf(page, chunk)),
                        chunk.findings.values().stream()
                                .gather(Gatherers.windowFixed(KEYS_AT_ONCE))
                                .flatMap(this::foundElsewhere)));
    }

    private SequencedMap<UrlKey, Finding> findingsAfter(long id) {
        String condition = verdict == Verdict.BROKEN
                ? "state = 'failed' AND " + IS_BROKEN
                : "(state = 'failed' AND NOT " + IS_BROKEN
                        + ") OR (state = 'done' AND skip IN ('robots', 'masked_mail'))";
        return database.read(sql -> {
            SequencedMap<UrlKey, Finding> findings = new LinkedHashMap<>();
            sql.forEach(
                    "SELECT id, key, url, state, status, error, message, skip, "
                            + (database.version(sql) == 1 ? "NULL AS " : "") + "found_on FROM task WHERE (" + condition
                            + ") AND id > ? ORDER BY id LIMIT " + CHUNK,
                    row -> findings.put(UrlKey.of(row.getBytes("key")), new Finding(row.getLong("id"), recorded(row))),
                    id);
            return findings;
        });
    }

    private static FailedUrl recorded(ResultSet row) throws SQLException {
        String error = row.getString("error");
        String message = row.getString("message");
        if (row.getString("state").equals("done")) {
            error = row.getString("skip");
            message = error.equals(Skip.ROBOTS.toString())
                    ? "robots.txt forbids it"
                    : "A script makes a mail address of it";
        }
        return new FailedUrl(
                row.getString("url"), row.getInt("status"), error, message, row.getString("found_on"), null);
    }

    /** One for each URL, with the first text that the page gives it. */
    private Stream<FailedUrl> linksOf(Page page, Chunk chunk) {
        List<Mentions.Mention> mentions = mentionsIn(page);
        List<FailedUrl> links = new ArrayList<>();
        for (Mentions.Mention mention : mentions) {
            Link link = mention.link();
            Finding finding = link == null ? null : chunk.findings.get(link.key());
            if (finding != null) {
                finding.linked = true;
                links.add(finding.on(page.url(), mention.text()));
            } else if (chunk.isFirst && checksLinks) {
                if (verdict == Verdict.BROKEN && mention.target() == Mentions.Target.INVALID) {
                    links.add(new FailedUrl(
                            mention.href(), 0, "invalid_url", "This is not a valid URL", page.url(), mention.text()));
                } else if (verdict == Verdict.UNTESTED && mention.target() == Mentions.Target.OTHER_SCHEME) {
                    links.add(new FailedUrl(
                            mention.href(), 0, "scheme", "Only http and https are tested", page.url(), mention.text()));
                }
            }
        }
        if (chunk.isFirst && checksAnchors) {
            addMissingAnchors(page, mentions, links);
        }
        Map<String, FailedUrl> byUrl = new LinkedHashMap<>();
        links.forEach(link ->
                byUrl.merge(link.url(), link, (first, next) -> "".equals(first.linkText()) ? next : first));
        return byUrl.values().stream();
    }

    private void addMissingAnchors(Page page, List<Mentions.Mention> mentions, List<FailedUrl> links) {
        Map<UrlKey, List<Mentions.Mention>> byTarget = mentions.stream()
                .filter(mention -> !mention.fragment().isEmpty())
                .collect(Collectors.groupingBy(
                        mention -> Objects.requireNonNull(mention.link()).key(),
                        LinkedHashMap::new,
                        Collectors.toList()));
        byTarget.keySet().stream()
                .gather(Gatherers.windowFixed(ANCHOR_LISTS_AT_ONCE))
                .flatMap(some -> anchorsOf(some).stream())
                .forEach(target -> {
                    for (Mentions.Mention mention : byTarget.getOrDefault(target.getKey(), List.of())) {
                        if (!target.getValue().satisfy(mention.fragment())) {
                            String url = Objects.requireNonNull(mention.link()).url() + "#" + mention.fragment();
                            links.add(new FailedUrl(
                                    url,
                                    0,
                                    "missing_anchor",
                                    "The page has no such anchor",
                                    page.url(),
                                    mention.text()));
                        }
                    }
                });
    }

    private List<Map.Entry<UrlKey, Anchors>> anchorsOf(List<UrlKey> keys) {
        return database.read(sql -> sql.list(
                "SELECT key, anchors FROM task WHERE anchors IS NOT NULL AND key IN " + Sql.marks(keys.size()),
                row -> Map.entry(
                        UrlKey.of(row.getBytes(1)),
                        Anchors.of(Objects.requireNonNullElse(row.getBytes(2), new byte[0]))),
                keys.stream().map(UrlKey::bytes).toArray()));
    }

    /** In a sitemap, a style sheet or a page that is not stored; or nowhere, as a seed or after the last link has been taken out. */
    private Stream<FailedUrl> foundElsewhere(List<Finding> findings) {
        Set<UrlKey> stored = storedAmong(findings.stream()
                .flatMap(finding -> finding.referrer().stream())
                .toList());
        return findings.stream().flatMap(finding -> {
            if (finding.referrer().filter(page -> !stored.contains(page)).isPresent()) {
                return Stream.of(finding.recorded);
            }
            return finding.linked ? Stream.empty() : Stream.of(finding.on(null, null));
        });
    }

    /** A page that has gone counts, since it links to nothing now. One that now says noindex is still read, and may. */
    private Set<UrlKey> storedAmong(List<UrlKey> keys) {
        return keys.isEmpty()
                ? Set.of()
                : Set.copyOf(database.read(sql -> sql.list(
                        "SELECT key FROM page WHERE coalesce(gone, '') <> 'noindex' AND key IN "
                                + Sql.marks(keys.size()),
                        row -> UrlKey.of(row.getBytes(1)),
                        keys.stream().map(UrlKey::bytes).toArray())));
    }

    private static List<Mentions.Mention> mentionsIn(Page page) {
        try {
            return Weft.offload(() -> PageSource.ofStored(page.raw(), page.contentType())
                    .mentions(Url.tryParse(page.url()).orElseThrow()));
        } catch (IOException _) {
            return List.of(); // An earlier release may have read what is now over a limit.
        }
    }
}

package weft.crawl;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.crawl.rules.Credentials;
import weft.crawl.rules.Plan;
import weft.crawl.rules.Settings;
import weft.http.FetcherBuilder;
import weft.http.url.Url;

/**
 * A crawler's settings. Each method gives its default.
 *
 * <p>The database keeps the depth, the page limit, the patterns, the limits on requests and the page size, and a crawler
 * changes only those that it sets or {@linkplain #clear clears}. A pattern is a regular expression, found anywhere in
 * the URL.
 */
public final class CrawlerBuilder {
    private final List<Url> seeds = new ArrayList<>();
    private final Map<String, List<String>> changes = new HashMap<>();
    private final Set<String> cleared = new HashSet<>();
    private final Set<String> secrets = new HashSet<>();
    private final List<String> headerHosts = new ArrayList<>();
    private final List<Consumer<FetcherBuilder>> network = new ArrayList<>();
    private String database = "crawl.db";
    private boolean addSeeds;
    private Plan.Refresh refresh = Plan.Refresh.NOTHING;
    private boolean retryFailed;
    private boolean follow;
    private int concurrencyCap = Integer.MAX_VALUE;
    private Duration lease = Duration.ofSeconds(15);
    private Crawler.@Nullable Keeper keeper;
    private Consumer<String> onNotice = _ -> {};

    CrawlerBuilder() {}

    /** Adds URLs to start from, whose sites the crawl stays on. One without a scheme means https. */
    public CrawlerBuilder seeds(String... urls) {
        Stream.of(urls).map(Plan::seed).forEach(seeds::add);
        return this;
    }

    /** A SQLite file, or {@code postgresql://[user[:password]@]host[:port][,host...]/name}: crawl.db. */
    public CrawlerBuilder database(String location) {
        database = Objects.requireNonNull(location);
        return this;
    }

    /** Lets the seeds be of other sites than those of an existing database. */
    public CrawlerBuilder addSeeds() {
        addSeeds = true;
        return this;
    }

    /** How many links a page may be from a seed: any number. */
    public CrawlerBuilder depth(int links) {
        return limit(Settings.DEPTH, atLeast(0, links, "depth"));
    }

    /** How many pages the database may hold: any number. */
    public CrawlerBuilder maxPages(long pages) {
        return limit(Settings.MAX_PAGES, atLeast(1, pages, "maxPages"));
    }

    /** With any of these, a link must match one. Sitemaps and feeds need not. */
    public CrawlerBuilder include(String pattern) {
        return pattern(Settings.INCLUDE, pattern);
    }

    /** A link that matches is not fetched. It is added to those of earlier runs, unless they are cleared. */
    public CrawlerBuilder exclude(String pattern) {
        return pattern(Settings.EXCLUDE, pattern);
    }

    /** With any of these, links are taken only from pages that match one, and from seeds, sitemaps and feeds. */
    public CrawlerBuilder listPattern(String pattern) {
        return pattern(Settings.LIST_PATTERN, pattern);
    }

    /** With any of these, only pages that match one are stored. */
    public CrawlerBuilder pagePattern(String pattern) {
        return pattern(Settings.PAGE_PATTERN, pattern);
    }

    /** Lifts the limit on runs of pages that bring no new text. The crawl may then never end. */
    public CrawlerBuilder followRepeats() {
        return set(Settings.FOLLOW_REPEATS, "true");
    }

    /** Keeps to the folders of the seeds. Sitemaps, feeds and assets may be anywhere. */
    public CrawlerBuilder noParent() {
        return set(Settings.NO_PARENT, "true");
    }

    /** Keeps no cookies from URL to URL, as for a site where one link would change the language of every later page. */
    public CrawlerBuilder noCookies() {
        return set(Settings.NO_COOKIES, "true");
    }

    /** Stores the pages that say noindex. It is for a site's owner. */
    public CrawlerBuilder ignoreNoindex() {
        return set(Settings.IGNORE_NOINDEX, "true");
    }

    /** Follows the links that are marked nofollow. It is for a site's owner, and robots.txt still holds. */
    public CrawlerBuilder ignoreNofollow() {
        return set(Settings.IGNORE_NOFOLLOW, "true");
    }

    /**
     * Also fetches what each page loads, from any host, and reads every linked file to its end. The crawler keeps none of
     * that, so it is for a fetcher that archives what passes through it.
     */
    public CrawlerBuilder assets() {
        return set(Settings.ASSETS, "true");
    }

    /** Also tests what each page loads, and the links that leave the crawl. {@link CrawlDatabase#failures} has the broken ones. */
    public CrawlerBuilder checkLinks() {
        return set(Settings.CHECK_LINKS, "true");
    }

    /** Like {@link #checkLinks}, and also tests that each link's fragment names a place in its page. */
    public CrawlerBuilder checkAnchors() {
        return set(Settings.CHECK_ANCHORS, "true");
    }

    /** Gives the {@link #keeper} each file that matches in any case, with or without its query, of any type and on any host, if a page links to it or loads it. */
    public CrawlerBuilder files(String pattern) {
        return pattern(Settings.FILES, pattern);
    }

    /** Reads the list pages again, with conditional requests, and fetches what is new or changed. */
    public CrawlerBuilder refresh() {
        refresh = refresh == Plan.Refresh.NOTHING ? Plan.Refresh.LISTS : refresh;
        return this;
    }

    /** Asks for every URL again, conditionally unless the crawl takes {@link #assets} or checks links. If that was cut off, it goes on. */
    public CrawlerBuilder refreshAll() {
        refresh = Plan.Refresh.ALL;
        return this;
    }

    /** Fetches again the URLs with an error, a denial (401, 403, 407) or a retryable status, and those that were too large. */
    public CrawlerBuilder retryFailed() {
        retryFailed = true;
        return this;
    }

    /** Waits for tasks that are added later, instead of ending. */
    public CrawlerBuilder follow() {
        follow = true;
        return this;
    }

    /** This crawler's requests in flight: 64. */
    public CrawlerBuilder concurrency(int requests) {
        return limit(Settings.CONCURRENCY, atLeast(1, requests, "concurrency"));
    }

    /** Holds this run below the {@link #concurrency}, as on a small machine. The database does not keep it: no cap. */
    public CrawlerBuilder capConcurrency(int requests) {
        concurrencyCap = (int) atLeast(1, requests, "capConcurrency");
        return this;
    }

    /** Requests in flight to one host, over all crawlers on the database: 2. */
    public CrawlerBuilder perHost(int requests) {
        return limit(Settings.PER_HOST, atLeast(1, requests, "perHost"));
    }

    /** The least time between requests to one host, over all crawlers: 1 second. A longer Crawl-delay wins. */
    public CrawlerBuilder delay(Duration least) {
        atLeast(0, TimeUnit.MILLISECONDS.convert(least), "delay, in milliseconds,");
        Duration delay = least.compareTo(Duration.ofDays(365)) < 0 ? least : Duration.ofDays(365);
        return set(Settings.DELAY, Settings.inSeconds(delay));
    }

    /** The decoded size of a page: 16 MiB. A sitemap or a feed may always have 50 MiB. */
    public CrawlerBuilder maxPageSize(int bytes) {
        return limit(Settings.MAX_PAGE_SIZE, Math.min(atLeast(1, bytes, "maxPageSize"), 256 << 20));
    }

    /** On PostgreSQL, how long this crawler may be silent before others take its tasks: 15 seconds. */
    public CrawlerBuilder lease(Duration length) {
        lease = Duration.ofMillis(atLeast(100, TimeUnit.MILLISECONDS.convert(length), "lease, in milliseconds,"));
        return this;
    }

    /**
     * Sets up the fetcher: headers, time-outs, a proxy and so on. Its concurrency, perHost and delay are the crawler's.
     * It is code, which may be called more than once, and which the database cannot keep.
     */
    public CrawlerBuilder fetcher(Consumer<FetcherBuilder> setUp) {
        network.add(Objects.requireNonNull(setUp));
        return this;
    }

    /**
     * Who gets the fetcher's secret headers, as in {@link FetcherBuilder#headerHosts(String...)}. The URLs that the user asks
     * for are the seeds. Any other host is crawled without them. The default is the seeds' origin, if they have only one.
     */
    public CrawlerBuilder headerHosts(String... hosts) {
        headerHosts.addAll(List.of(hosts));
        String[] all = headerHosts.toArray(String[]::new);
        return hosts.length == 0 ? this : fetcher(builder -> builder.headerHosts(all));
    }

    /** Gives the name of one of the fetcher's secret headers, so that a later run can be asked for just that one. */
    public CrawlerBuilder usesSecretHeader(String name) {
        return usesSecret(Credentials.labelOfHeader(name));
    }

    /**
     * Has a later run refused unless it says the same. The crawler notes secret headers and seeds' passwords itself.
     *
     * @param description such as "the proxy's password". It is stored, so it must not hold the secret
     */
    public CrawlerBuilder usesSecret(String description) {
        secrets.add(Objects.requireNonNull(description));
        return this;
    }

    /** Gets each page just before it is stored, and at the start those that were stored without a copy: nobody. */
    public CrawlerBuilder keeper(Crawler.Keeper pageKeeper) {
        keeper = Objects.requireNonNull(pageKeeper);
        return this;
    }

    /** A keeper that writes to a folder, which is kept as "dir". If that is a new one, it gets all the stored pages. */
    public CrawlerBuilder keeper(Path folder, Crawler.Keeper pageKeeper) {
        return set(Settings.FOLDER, folder.toAbsolutePath().toString()).keeper(pageKeeper);
    }

    /** Has the database keep a setting of your own, which a later run finds in {@link CrawlDatabase#settings}. */
    public CrawlerBuilder remember(String name, List<String> values) {
        if (Settings.isBuiltIn(name)) {
            throw new IllegalArgumentException("'" + name + "' is the name of one of the crawler's own settings");
        }
        changes.put(name, List.copyOf(values));
        return this;
    }

    /**
     * Puts a kept setting back to its default, unless this crawler sets it.
     *
     * @param name as in {@link CrawlDatabase#settings}, such as "exclude" or "max-pages". With "secrets", those of
     *     earlier runs are no longer asked for, and this run takes its header hosts and temporary redirects on trust
     */
    public CrawlerBuilder clear(String name) {
        cleared.add(Objects.requireNonNull(name));
        return this;
    }

    /**
     * Is told, in a tasklet, which kept settings have changed, of a seed that leads to another site, and of signs that
     * the crawl is signed out: nobody.
     */
    public CrawlerBuilder onNotice(Consumer<String> listener) {
        onNotice = Objects.requireNonNull(listener);
        return this;
    }

    public Crawler build() {
        return new Crawler(new Plan(
                database,
                List.copyOf(seeds),
                Map.copyOf(changes),
                Set.copyOf(cleared),
                Set.copyOf(secrets),
                addSeeds,
                refresh,
                retryFailed,
                follow,
                concurrencyCap,
                lease,
                List.copyOf(network),
                keeper,
                onNotice));
    }

    private CrawlerBuilder limit(String name, long value) {
        return set(name, Long.toString(value));
    }

    private CrawlerBuilder set(String name, String value) {
        changes.put(name, List.of(value));
        return this;
    }

    private CrawlerBuilder pattern(String name, String pattern) {
        Set<String> patterns = new LinkedHashSet<>(changes.getOrDefault(name, List.of()));
        patterns.add(Pattern.compile(pattern).pattern());
        changes.put(name, List.copyOf(patterns));
        return this;
    }

    private static long atLeast(int least, long value, String name) {
        if (value < least) {
            throw new IllegalArgumentException(name + " must be at least " + least + ", but is " + value);
        }
        return value;
    }
}

package weft.crawl;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.FetcherBuilder;
import weft.http.url.Url;

/**
 * A crawler's settings. Each method gives its default.
 *
 * <p>The database keeps the rules: depth, page limit and patterns. A crawler with seeds replaces them. One without, or
 * with {@link #addSeeds}, changes only those that it sets. A pattern is a regular expression, found anywhere in the URL.
 */
public final class CrawlerBuilder {
    private final List<Url> seeds = new ArrayList<>();
    private final Map<Rules.Name, Set<String>> rules = new EnumMap<>(Rules.Name.class);
    private final List<Consumer<FetcherBuilder>> network = new ArrayList<>();
    private String database = "crawl.db";
    private boolean addSeeds;
    private boolean refresh;
    private boolean retryFailed;
    private boolean follow;
    private int concurrency = 64;
    private int perHost = 2;
    private Duration delay = Duration.ofSeconds(1);
    private int maxPageSize = 16 << 20;
    private Duration lease = Duration.ofSeconds(15);
    private Crawler.@Nullable Keeper keeper;

    CrawlerBuilder() {}

    /** Adds URLs to start from, whose sites the crawl stays on. One without a scheme means https. */
    public CrawlerBuilder seeds(String... urls) {
        Stream.of(urls).map(Plan::seed).forEach(seeds::add);
        return this;
    }

    /** A SQLite file, or {@code postgresql://[user[:password]@]host[:port]/name}: crawl.db. */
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
        return limit(Rules.Name.DEPTH, atLeast(0, links, "depth"));
    }

    /** How many pages the database may hold: any number. */
    public CrawlerBuilder maxPages(long pages) {
        return limit(Rules.Name.MAX_PAGES, atLeast(1, pages, "maxPages"));
    }

    /** With any of these, a link must match one. Sitemaps and feeds need not. */
    public CrawlerBuilder include(String pattern) {
        return pattern(Rules.Name.INCLUDE, pattern);
    }

    /** A link that matches is not fetched. */
    public CrawlerBuilder exclude(String pattern) {
        return pattern(Rules.Name.EXCLUDE, pattern);
    }

    /** With any of these, links are taken only from pages that match one, and from seeds, sitemaps and feeds. */
    public CrawlerBuilder listPattern(String pattern) {
        return pattern(Rules.Name.LIST_PATTERN, pattern);
    }

    /** With any of these, only pages that match one are stored. */
    public CrawlerBuilder pagePattern(String pattern) {
        return pattern(Rules.Name.PAGE_PATTERN, pattern);
    }

    /** Lifts the limit on runs of pages that bring no new text. The crawl may then never end. */
    public CrawlerBuilder followRepeats() {
        rules.put(Rules.Name.FOLLOW_REPEATS, Set.of(""));
        return this;
    }

    /** Reads the list pages again, with conditional requests, and fetches what is new or changed. */
    public CrawlerBuilder refresh() {
        refresh = true;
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
        concurrency = (int) atLeast(1, requests, "concurrency");
        return this;
    }

    /** Requests in flight to one host, over all crawlers on the database: 2. */
    public CrawlerBuilder perHost(int requests) {
        perHost = (int) atLeast(1, requests, "perHost");
        return this;
    }

    /** The least time between requests to one host, over all crawlers: 1 second. A longer Crawl-delay wins. */
    public CrawlerBuilder delay(Duration least) {
        atLeast(0, TimeUnit.MILLISECONDS.convert(least), "delay, in milliseconds,");
        delay = least.compareTo(Duration.ofDays(365)) < 0 ? least : Duration.ofDays(365);
        return this;
    }

    /** The decoded size of a page: 16 MiB. A sitemap or a feed may always have 50 MiB. */
    public CrawlerBuilder maxPageSize(int bytes) {
        maxPageSize = (int) Math.min(atLeast(1, bytes, "maxPageSize"), 256 << 20);
        return this;
    }

    /** On PostgreSQL, how long this crawler may be silent before others take its tasks: 15 seconds. */
    public CrawlerBuilder lease(Duration length) {
        lease = Duration.ofMillis(atLeast(100, TimeUnit.MILLISECONDS.convert(length), "lease, in milliseconds,"));
        return this;
    }

    /** Sets up the fetcher: headers, time-outs, a proxy and so on. Its concurrency, perHost and delay are the crawler's. */
    public CrawlerBuilder fetcher(Consumer<FetcherBuilder> setUp) {
        network.add(Objects.requireNonNull(setUp));
        return this;
    }

    /** Gets each page just before it is stored: nobody. */
    public CrawlerBuilder keeper(Crawler.Keeper pageKeeper) {
        keeper = Objects.requireNonNull(pageKeeper);
        return this;
    }

    public Crawler build() {
        return new Crawler(new Plan(
                database,
                List.copyOf(seeds),
                Map.copyOf(rules),
                addSeeds,
                refresh,
                retryFailed,
                follow,
                concurrency,
                perHost,
                delay,
                maxPageSize,
                lease,
                List.copyOf(network),
                keeper));
    }

    private CrawlerBuilder limit(Rules.Name name, long value) {
        rules.put(name, Set.of(Long.toString(value)));
        return this;
    }

    private CrawlerBuilder pattern(Rules.Name name, String pattern) {
        Set<String> patterns = new HashSet<>(rules.getOrDefault(name, Set.of()));
        patterns.add(Pattern.compile(pattern).pattern());
        rules.put(name, patterns);
        return this;
    }

    private static long atLeast(int least, long value, String name) {
        if (value < least) {
            throw new IllegalArgumentException(name + " must be at least " + least + ", but is " + value);
        }
        return value;
    }
}

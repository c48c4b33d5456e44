package weft.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weft.cli.report.Failure;
import weft.crawl.CrawlerBuilder;
import weft.lists.Row;
import weft.lists.Rows;
import weft.lists.UrlList;
import weft.store.Secrets;

/** The options that say which URLs a crawl takes. */
final class ScopeOptions {
    @Parameters(paramLabel = "URL", description = "A seed. Without any, the crawl in the database goes on.")
    List<String> seeds = new ArrayList<>();

    @Mixin
    ListOptions list = new ListOptions();

    @Option(names = "--no-parent", description = "Keep to the folders of the seeds.")
    boolean noParent;

    @Option(
            names = "--depth",
            paramLabel = "N",
            converter = Values.Count.class,
            description = "Follow at most so many links from a seed.")
    @Nullable
    Integer depth;

    @Option(names = "--max-pages", paramLabel = "N", description = "Stop when the database holds so many pages.")
    @Nullable
    Long maxPages;

    @Option(
            names = "--include",
            paramLabel = "REGEX",
            description = "Fetch only the links that match one of these, anywhere in the URL.")
    List<String> includes = new ArrayList<>();

    @Option(
            names = "--exclude",
            paramLabel = "REGEX",
            description = "Fetch no link that matches. It adds to those of earlier runs.")
    List<String> excludes = new ArrayList<>();

    @Option(
            names = "--list-pattern",
            paramLabel = "REGEX",
            description = "Take links only from the pages that match, and from seeds, sitemaps and feeds.")
    List<String> listPatterns = new ArrayList<>();

    @Option(names = "--page-pattern", paramLabel = "REGEX", description = "Store only the pages that match.")
    List<String> pagePatterns = new ArrayList<>();

    @Option(names = "--follow-repeats", description = "Go on through runs of pages that bring no new text.")
    boolean followRepeats;

    @Option(names = "--no-cookies", description = "Do not keep the cookies that sites set.")
    boolean noCookies;

    @Option(
            names = "--files",
            paramLabel = "REGEX",
            description = "Store the linked files that match in --dir, whatever their type and place.")
    List<String> files = new ArrayList<>();

    @Option(
            names = "--check-links",
            description = "Also test assets, and links that leave the site. See export --failed.")
    boolean checkLinks;

    @Option(names = "--check-anchors", description = "Check links, and that each #fragment names a place in its page.")
    boolean checkAnchors;

    @Option(names = "--ignore-noindex", description = "On your own site: store the pages that say noindex.")
    boolean ignoreNoindex;

    @Option(names = "--ignore-nofollow", description = "On your own site: follow the links that say nofollow.")
    boolean ignoreNofollow;

    @Option(
            names = "--add-seeds",
            description = "Add the URLs to the crawl in the database, even of other sites, or while it runs.")
    boolean addSeeds;

    /** Makes the list's URLs seeds too. */
    void readList() throws InterruptedException {
        seeds.forEach(ListOptions::refuseFile);
        if (list.input == null) {
            return;
        }
        try (UrlList source = list.list(seeds, List.of());
                Rows rows = source.rows()) {
            List<String> all = new ArrayList<>();
            for (Row row : rows) {
                if (row.parsed().isPresent()) {
                    all.add(row.input());
                } else if (!row.input().isBlank()) {
                    throw Failure.badInput("cannot crawl row " + row.number() + ", '"
                            + Secrets.hideInBrokenUrl(row.input()) + "': it is no http or https URL");
                }
            }
            seeds = all;
        }
    }

    void applyTo(CrawlerBuilder builder) {
        for (String seed : seeds) {
            try {
                builder.seeds(seed);
            } catch (IllegalArgumentException e) {
                throw Failure.badInput("cannot crawl '" + Secrets.hideInBrokenUrl(seed) + "': " + e.getMessage());
            }
        }
        if (maxPages != null && maxPages < 1) {
            throw Failure.badInput("--max-pages must be at least 1");
        }
        Optional.ofNullable(depth).ifPresent(builder::depth);
        Optional.ofNullable(maxPages).ifPresent(builder::maxPages);
        addPatterns("--include", includes, builder::include);
        addPatterns("--exclude", excludes, builder::exclude);
        addPatterns("--list-pattern", listPatterns, builder::listPattern);
        addPatterns("--page-pattern", pagePatterns, builder::pagePattern);
        addPatterns("--files", files, builder::files);
        if (noParent) {
            builder.noParent();
        }
        if (noCookies) {
            builder.noCookies();
        }
        if (checkLinks) {
            builder.checkLinks();
        }
        if (checkAnchors) {
            builder.checkAnchors();
        }
        if (ignoreNoindex) {
            builder.ignoreNoindex();
        }
        if (ignoreNofollow) {
            builder.ignoreNofollow();
        }
        if (followRepeats) {
            builder.followRepeats();
        }
        if (addSeeds) {
            builder.addSeeds();
        }
    }

    boolean setsRules() {
        return depth != null
                || maxPages != null
                || followRepeats
                || noParent
                || noCookies
                || checkLinks
                || checkAnchors
                || ignoreNoindex
                || ignoreNofollow
                || !Stream.of(includes, excludes, listPatterns, pagePatterns, files)
                        .allMatch(List::isEmpty);
    }

    private static void addPatterns(String option, List<String> patterns, Consumer<String> add) {
        try {
            patterns.forEach(add);
        } catch (PatternSyntaxException e) {
            throw Failure.badInput(
                    option + ": '" + e.getPattern() + "' is not a regular expression: " + e.getDescription());
        }
    }
}

package weft.cli;

import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import weft.cli.report.Failure;
import weft.cli.report.Messages;
import weft.cli.report.Progress;
import weft.cli.report.StatusText;
import weft.cli.report.Summary;
import weft.crawl.CrawlDatabase;
import weft.crawl.CrawlException;
import weft.crawl.Crawler;
import weft.crawl.CrawlerBuilder;
import weft.crawl.Status;
import weft.http.Fetcher;
import weft.http.FetcherBuilder;
import weft.store.Secrets;

@Command(
        name = "crawl",
        description =
                "Crawl sites into a database. A later run resumes, and keeps the options that it does not change.",
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpAutoWidth = true,
        footerHeading = "%nExamples:%n",
        footer = {
            "  weft crawl https://example.com/ --db example.db",
            "  weft crawl news.example.com --list-pattern /section/ --page-pattern /story/",
            "  weft crawl --db example.db --refresh",
            "  weft crawl https://example.com/docs/ --no-parent --warc docs.warc.gz",
            "  weft crawl https://example.com/ --check-links",
            "  weft crawl --db example.db --clear depth",
            "  weft crawl https://example.com/ --db postgresql://weft@db.internal/crawl",
            "",
            "Exit status: 0 all went well; 1 some URL failed, or no page was stored; 2 bad",
            "usage or database; 3 an output could not be written; 130 interrupted."
        })
final class CrawlCommand implements Callable<Integer> {
    private static final int LARGEST_PAGE = 256 << 20;

    @Mixin
    DatabaseOption database = new DatabaseOption();

    @Mixin
    ScopeOptions scope = new ScopeOptions();

    @Option(names = "--refresh", description = "Read the list pages again, and fetch what is new or changed.")
    boolean refresh;

    @Option(names = "--refresh-all", description = "Ask for every URL again.")
    boolean refreshAll;

    @Option(
            names = "--retry-failed",
            description = "Fetch again the URLs with an error, a denial or a retryable status.")
    boolean retryFailed;

    @Option(names = "--follow", description = "Do not end, but wait for seeds that are added later.")
    boolean follow;

    @Mixin
    KeptOptions kept = new KeptOptions();

    @Mixin
    CrawlFiles files = new CrawlFiles();

    @Option(
            names = {"-q", "--quiet", "-s", "--silent"},
            description = "Show no progress and no summary.")
    boolean quiet;

    @Mixin
    NetworkOptions network = new NetworkOptions(2, Duration.ofSeconds(1), 16 << 20);

    private Secrets secrets = Secrets.keepingUrlsWhole(Fetcher.builder());

    @Override
    public Integer call() throws Exception {
        scope.readList();
        kept.restoreFrom(database.location);
        Crawler crawler = crawler();
        try (Interruption interruption = new Interruption();
                CrawlFiles outputs = files) {
            outputs.check(database, kept.isGiven("warc"));
            AtomicReference<@Nullable Status> result = new AtomicReference<>();
            try (var _ = quiet ? null : progressOf(crawler).start()) {
                interruption.run(() -> result.set(crawler.run(() -> start(outputs))));
            }
            return report(result.get(), crawler.progress());
        } catch (CrawlException e) {
            if (e.reason() != CrawlException.Reason.BUSY || !scope.addSeeds) {
                throw e;
            }
            return handOverSeeds();
        }
    }

    private Crawler crawler() throws GeneralSecurityException {
        if (network.maxFileSize > LARGEST_PAGE) {
            throw Failure.badInput("--max-filesize: a page is held in memory, so the most is 256M");
        }
        CrawlerBuilder builder = Crawler.builder().database(database.location).onNotice(this::notice);
        kept.applyTo(builder, network);
        Consumer<FetcherBuilder> setUp = network.setUp();
        FetcherBuilder trial = Fetcher.builder();
        setUp.accept(trial);
        secrets = Secrets.keepingUrlsWhole(trial);
        builder.fetcher(setUp);
        scope.applyTo(builder);
        files.applyTo(builder);
        if (refresh) {
            builder.refresh();
        }
        if (refreshAll) {
            builder.refreshAll();
        }
        if (retryFailed) {
            builder.retryFailed();
        }
        if (follow) {
            builder.follow();
        }
        return builder.build();
    }

    private void start(CrawlFiles outputs) {
        kept.describe().ifPresent(this::notice);
        outputs.open(secrets);
    }

    private void notice(String message) {
        if (!quiet) {
            Messages.say(secrets.hideValues(message));
        }
    }

    private static Progress progressOf(Crawler crawler) {
        Progress.Source source = new Progress.Source() {
            @Override
            public Summary.Counts counts() {
                return new Summary.Counts(
                        crawler.progress().done(), 0, crawler.progress().failed());
            }

            @Override
            public OptionalLong queued() {
                return OptionalLong.of(crawler.progress().queued());
            }
        };
        return new Progress(source, "URLs", Boolean.getBoolean("weft.stderr.terminal"));
    }

    private int handOverSeeds() {
        if (scope.setsRules() || kept.clearsAny() || refresh || refreshAll || retryFailed) {
            throw Failure.badInput(
                    "a crawl is running, which can take seeds but no other rules. Leave those out, or stop it first");
        }
        try (CrawlDatabase running = CrawlDatabase.open(database.location)) {
            running.addSeeds(scope.seeds.toArray(String[]::new));
        }
        if (!quiet) {
            System.err.println("The seeds were added to the crawl that is running, under its own options.");
        }
        return 0;
    }

    /** @param status null if the crawl was interrupted */
    private int report(@Nullable Status status, Crawler.Progress run) {
        if (status == null) {
            if (!quiet) {
                System.err.println("Interrupted. The same command goes on from here.");
            }
            return Failure.INTERRUPTED;
        }
        if (status.pages() == 0) {
            Messages.say(secrets.hideValues("no page was stored." + StatusText.whyNoPages(status, database.asTyped())));
        } else if (!quiet) {
            System.err.println(secrets.hideValues(StatusText.of(status, database.asTyped())));

            if (run.done() == run.failed() && status.waiting() == 0 && !refresh && !refreshAll) {
                System.err.println(
                        "The crawl had finished before. --refresh looks for what is new or changed, and --refresh-all asks for every URL again.");
            }
        }
        boolean brokenLinks = kept.checksLinks() && reportLinks() > 0;
        boolean writeError =
                status.errors().stream().anyMatch(count -> count.cause().equals("write"));
        if (writeError) {
            return Failure.CANNOT_WRITE;
        }
        // A link that leaves the crawl counts only if it is broken, and not if its server turns robots away.
        return brokenLinks || status.pages() == 0 || status.failed() > status.failedOutside() ? 1 : 0;
    }

    /** Returns how many links are broken. Some of those are no tasks, and show only in the stored pages. */
    private long reportLinks() {
        try (CrawlDatabase crawl = CrawlDatabase.open(database.location)) {
            long broken = crawl.failures().count();
            if (!quiet) {
                System.err.println(StatusText.ofLinks(broken, crawl.untested().count(), database.asTyped()));
            }
            return broken;
        }
    }
}

package weft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import weft.cli.report.ExportOutput;
import weft.cli.report.Failure;
import weft.cli.report.OrderedPool;
import weft.cli.report.Progress;
import weft.cli.report.Summary;
import weft.crawl.ChangedPage;
import weft.crawl.CrawlDatabase;
import weft.crawl.FailedUrl;
import weft.crawl.Page;
import weft.crawl.TextOption;
import weft.store.BodyFolder;

@Command(
        name = "export",
        description = "Write a crawl's pages, changes or broken links, as JSON Lines or a table.",
        sortOptions = false)
final class ExportCommand implements Runnable {
    private static final List<String> LINK_COLUMNS =
            List.of("url", "status", "error", "message", "found_on", "link_text");
    private static final List<String> PAGE_COLUMNS = List.of(
            "url",
            "status",
            "title",
            "text",
            "fetched_at",
            "depth",
            "content_type",
            "charset",
            "bytes",
            "sha256",
            "file");

    /** How far the workers may run ahead of a page that takes long, in bytes of pages. */
    private static final long AHEAD_FOR_EACH_CORE = 4 << 20;

    /** To read a page can take many times its size, so the pages in hand get one part in so many of the heap. */
    private static final int HEAP_FOR_EACH_BYTE = 100;

    private static final int LEAST_WEIGHT = 4096;

    @Mixin
    DatabaseOption database = new DatabaseOption();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Where the records go (standard output). NAME.csv gets a table.")
    Path output = Path.of("-");

    @Option(names = "--overwrite", description = "Replace the output if it exists.")
    boolean overwrite;

    @Option(names = "--raw", description = "Add each page's bytes, in Base64.")
    boolean raw;

    @Option(
            names = "--markdown",
            description = "Write the text as Markdown, with headings, lists, tables, code and links.")
    boolean markdown;

    @Option(names = "--main", description = "Leave navigation and other boilerplate out of the text.")
    boolean main;

    @Option(names = "--unique", description = "Leave out each page whose text an earlier one has.")
    boolean unique;

    @Option(names = "--changed", description = "Only the pages that the last refresh found new, changed or gone.")
    boolean changed;

    @Option(names = "--failed", description = "In place of pages, list the broken links, with each page that has them.")
    boolean failed;

    @Option(names = "--untested", description = "Like --failed, for the links that could not be tested.")
    boolean untested;

    @Option(
            names = {"-q", "--quiet", "-s", "--silent"},
            description = "Show no progress.")
    boolean quiet;

    /** The first half of the SHA-256 of each text that has been written. The workers read it too. */
    private final Set<UUID> texts = ConcurrentHashMap.newKeySet();

    /** @param text its entry in {@link #texts}; or null if it is written in any case */
    private record Line(@Nullable UUID text, List<@Nullable Object> values) {}

    @Override
    public void run() {
        ExportOutput out = new ExportOutput(output);
        check(out);
        // Records that go to the terminal show progress by themselves.
        boolean showsProgress = !quiet && !(out.isStandardOutput() && writesToTerminal());
        try (CrawlDatabase crawl = CrawlDatabase.open(database.location);
                var _ = showsProgress ? progressOf(crawl).start() : null) {
            if (failed || untested) {
                out.write(
                        LINK_COLUMNS,
                        records -> (failed ? crawl.failures() : crawl.untested())
                                .forEach(link -> records.add(valuesOf(link))));
            } else {
                out.write(pageColumns(), records -> exportPages(crawl, records));
            }
        }
    }

    private void check(ExportOutput out) {
        if (Stream.of(failed, untested, changed).filter(given -> given).count() > 1) {
            throw Failure.badInput(
                    "--failed, --untested and --changed each make a list of their own. Give one of them");
        }
        if ((failed || untested) && (raw || markdown || main || unique)) {
            throw Failure.badInput((failed ? "--failed" : "--untested")
                    + " lists URLs, which have no text for --raw, --markdown, --main or --unique");
        }
        if (raw && out.isTable()) {
            throw Failure.badInput("--raw needs JSON Lines, since a table's cell cannot hold a whole page");
        }
        database.refuseAs(output, "the output");
        if (!out.isStandardOutput() && Files.isRegularFile(output) && !overwrite) {
            throw Failure.badInput(output + " exists. Pass --overwrite to replace it");
        }
    }

    private static boolean writesToTerminal() {
        return Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
    }

    private Progress progressOf(CrawlDatabase crawl) {
        OptionalLong total = changed ? OptionalLong.empty() : OptionalLong.of(crawl.pageCount());
        Progress.Source source = new Progress.Source() {
            @Override
            public Summary.Counts counts() {
                return new Summary.Counts(crawl.pagesRead(), 0, 0);
            }

            @Override
            public OptionalLong total() {
                return total;
            }
        };
        return new Progress(source, "pages", Boolean.getBoolean("weft.stderr.terminal"));
    }

    private List<String> pageColumns() {
        List<String> columns = new ArrayList<>(PAGE_COLUMNS);
        if (raw) {
            columns.add("raw");
        }
        if (changed) {
            columns.add(1, "change");
        }
        return columns;
    }

    private void exportPages(CrawlDatabase crawl, ExportOutput.Records records) {
        int cores = Runtime.getRuntime().availableProcessors();
        long room = Math.min(cores * AHEAD_FOR_EACH_CORE, Runtime.getRuntime().maxMemory() / HEAP_FOR_EACH_BYTE);
        try (OrderedPool<Line> pool = new OrderedPool<>(cores, room, line -> {
            if (line.text == null || texts.add(line.text)) {
                records.add(line.values);
            }
        })) {
            if (changed) {
                crawl.changes()
                        .forEach(each -> pool.submit(weightOf(each.page()), () -> lineOf(each.page(), each.change())));
            } else {
                crawl.pages().forEach(page -> pool.submit(weightOf(page), () -> lineOf(page, null)));
            }
            pool.finish();
        }
    }

    private static long weightOf(Page page) {
        return Math.max(LEAST_WEIGHT, page.raw().length);
    }

    /** Copies of a page have links of their own, so it is their plain text that is compared. */
    private Line lineOf(Page page, ChangedPage.@Nullable Change change) {
        List<@Nullable Object> values = new ArrayList<>(List.of(page.url()));
        if (change != null) {
            values.add(change.toString());
        }
        if (change == ChangedPage.Change.GONE) {
            values.addAll(Collections.nCopies(pageColumns().size() - values.size(), null));
            return new Line(null, values);
        }
        String plain = markdown && !unique ? "" : textOf(page, false);
        UUID text = unique && !plain.isEmpty() ? hashOf(plain) : null;
        // A text that has been written is an earlier page's, so this line will be left out.
        if (text == null || !texts.contains(text)) {
            addValues(page, markdown ? textOf(page, true) : plain, values);
        }
        return new Line(text, values);
    }

    private String textOf(Page page, boolean asMarkdown) {
        return page.extract(Stream.of(TextOption.values())
                .filter(option -> option == TextOption.MAIN ? main : asMarkdown)
                .toArray(TextOption[]::new));
    }

    private static UUID hashOf(String text) {
        String hash = BodyFolder.sha256(text.getBytes(UTF_8));
        return new UUID(HexFormat.fromHexDigitsToLong(hash, 0, 16), HexFormat.fromHexDigitsToLong(hash, 16, 32));
    }

    private static List<@Nullable Object> valuesOf(FailedUrl link) {
        return Arrays.<@Nullable Object>asList(
                link.url(),
                link.status() == 0 ? null : link.status(),
                Objects.requireNonNullElse(link.error(), "status"),
                Objects.requireNonNullElse(link.message(), "The server answered " + link.status()),
                link.foundOn(),
                link.linkText());
    }

    private void addValues(Page page, String text, List<@Nullable Object> values) {
        values.add(page.status());
        values.add(page.title());
        values.add(text);
        values.add(page.fetchedAt().truncatedTo(ChronoUnit.SECONDS).toString());
        values.add(page.depth());
        values.add(page.contentType().isEmpty() ? null : page.contentType());
        values.add(page.charset().name());
        values.add(page.raw().length);
        values.add(BodyFolder.sha256(page.raw()));
        values.add(page.file());
        if (raw) {
            values.add(page.raw());
        }
    }
}

package weft.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import weft.crawl.CrawlDatabase;
import weft.crawl.Crawler;
import weft.crawl.CrawlerBuilder;
import weft.crawl.Page;
import weft.crawl.Status;
import weft.crawl.db.Database;
import weft.crawl.db.Reports;

/** The contract of the stores: each test of a subclass runs on both. There is no delay, and no retry. */
@ParameterizedClass
@EnumSource(Backend.class)
public abstract class CrawlFixture {
    @Parameter
    public Backend backend;

    @AutoClose
    public final WebSite site = new WebSite();

    @TempDir
    public Path folder;

    public String location;

    @BeforeEach
    void makeLocation() throws SQLException {
        location = backend.newLocation(folder);
    }

    public CrawlerBuilder crawler(String... seedTargets) {
        return Crawler.builder()
                .database(location)
                .seeds(Stream.of(seedTargets).map(site::url).toArray(String[]::new))
                .delay(Duration.ZERO)
                .fetcher(http -> http.retries(0).proxy(""));
    }

    public static Status run(CrawlerBuilder crawler) throws Exception {
        return crawler.build().run();
    }

    public Status crawl() throws Exception {
        return run(crawler("/"));
    }

    public List<Page> pages() {
        try (CrawlDatabase database = CrawlDatabase.open(location)) {
            return database.pages().toList();
        }
    }

    /** All that is stored of each page, of those that have gone too. */
    public List<String> everyRow() {
        try (Database database = Database.open(location, Database.Purpose.REPORT)) {
            List<String> pages = new ArrayList<>();
            LongFunction<Reports.Chunk> after =
                    id -> database.read(sql -> Reports.pagesAfter(sql, database.version(sql), id, "true"));
            for (Reports.Chunk chunk = after.apply(0); !chunk.isEmpty(); chunk = after.apply(chunk.lastId())) {
                chunk.pages()
                        .forEach((id, page) ->
                                pages.add(id + " " + page.toString().replaceFirst("raw=\\S+", "") + " "
                                        + new String(page.raw(), ISO_8859_1)));
            }
            return pages;
        }
    }

    public List<String> stored() {
        return pages().stream()
                .map(page -> page.url().replace(site.url(""), ""))
                .toList();
    }

    public Status status() {
        try (CrawlDatabase database = CrawlDatabase.open(location)) {
            return database.status();
        }
    }

    public static Map<String, Long> counts(List<Status.Count> counts) {
        return counts.stream().collect(Collectors.toMap(Status.Count::cause, Status.Count::urls));
    }

    /** The test's own time-out bounds it. */
    public static void waitUntil(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(20);
        }
    }

    public List<String> command(String... args) {
        List<String> command = Program.command("weft.cli.Main", args);
        command.addAll(1, List.of("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1"));
        command.add("--db=" + location);
        return command;
    }

    public Program weft(String... args) throws Exception {
        return Program.run(command(args), new byte[0]);
    }

    public Process start(String... args) throws IOException {
        return new ProcessBuilder(command(args)).start();
    }

    /** What {@code weft export} writes, with those options. */
    public List<JsonNode> exported(String... options) throws Exception {
        Program export =
                weft(Stream.concat(Stream.of("export"), Stream.of(options)).toArray(String[]::new));
        assertThat(export.err()).isEmpty();
        return new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(export.out())
                .readAll();
    }
}

package weft.crawl.db;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.CrawlFixture.counts;
import static weft.it.CrawlFixture.waitUntil;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.crawl.CrawlDatabase;
import weft.crawl.Crawler;
import weft.crawl.CrawlerBuilder;
import weft.crawl.Status;
import weft.it.Backend;
import weft.it.Program;
import weft.it.WebSite;

/** What can go wrong with only one of the two stores. */
class CrawlStorageFaultsTest {
    @AutoClose
    final WebSite site = new WebSite().tree(3);

    @AutoClose("shutdownNow")
    final ExecutorService threads = Executors.newCachedThreadPool();

    @TempDir
    Path folder;

    /** A link to nowhere stops even root from making the file, as a full or read-only file system does. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void sqliteIsReadWhereNoFileCanBeMadeBesideIt(boolean killed) throws Exception {
        Path live = folder.resolve("live.db");
        Path copy = folder.resolve("copy.db");
        if (killed) {
            Crawler crawler = crawler(live.toString()).follow().build();
            var _ = threads.submit(() -> crawler.run());
            waitUntil(() -> crawler.progress().done() == 3);
            Files.copy(Path.of(live + "-wal"), Path.of(copy + "-wal"));
        } else {
            crawler(live.toString()).build().run();
        }
        Files.copy(live, copy);
        byte[] before = Files.readAllBytes(copy);
        Files.createSymbolicLink(Path.of(copy + "-shm"), folder.resolve("no/such/folder"));
        try (CrawlDatabase database = CrawlDatabase.open(copy.toString())) {
            assertThat(database.status().pages()).isEqualTo(3);
            assertThat(database.pages()).hasSize(3);
        }
        assertThat(copy).hasBinaryContent(before);
    }

    @Test
    void statusWorksWithoutATemporaryFolder() throws Exception {
        String database = folder.resolve("crawl.db").toString();
        crawler(database).build().run();
        List<String> command = Program.command("weft.cli.Main", "status", "--db", database);
        command.add(1, "-Djava.io.tmpdir=" + folder.resolve("none"));
        assertThat(Program.run(command, new byte[0]).out()).startsWith("3 pages.");
    }

    @Test
    void secondOfTwoServersIsUsedIfTheFirstIsDown() throws Exception {
        String closed;
        try (WebSite gone = new WebSite()) {
            closed = gone.url("").replace("http://", "");
        }
        String location = Backend.POSTGRESQL.newLocation(folder).replace("//", "//" + closed + ",");
        assertThat(crawler(location).build().run().pages()).isEqualTo(3);
    }

    /** The driver is told to take any server, so that this one gets to answer 25006. */
    @Test
    void serverThatComesBackReadOnlyIsWaitedFor() throws Exception {
        String admin = Backend.POSTGRESQL.newLocation(folder);
        String role = "crawler_" + UUID.randomUUID().toString().replace("-", "");
        String sessions = " FROM pg_stat_activity WHERE usename = '" + role + "'";
        Backend.POSTGRESQL.execute(admin, "CREATE ROLE " + role + " SUPERUSER LOGIN");
        WebSite.Pages tree = site.otherwise;
        CountDownLatch readOnly = new CountDownLatch(1);
        site.otherwise = target -> {
            if (target.equals("/0") && readOnly.getCount() > 0) {
                Backend.POSTGRESQL.execute(admin, "ALTER ROLE " + role + " SET default_transaction_read_only = on");
                Backend.POSTGRESQL.execute(admin, "SELECT count(pg_terminate_backend(pid))" + sessions);
                readOnly.countDown();
            }
            return tree.answer(target);
        };
        String location = admin.replace("user=weft", "targetServerType=any&user=" + role);
        Future<Status> run = threads.submit(() -> crawler(location).build().run());
        readOnly.await();
        Thread.sleep(1500); // For it to be refused a few times.
        Backend.POSTGRESQL.execute(admin, "ALTER ROLE " + role + " RESET default_transaction_read_only");
        assertThat(run.get().pages()).isEqualTo(3);
    }

    @Test
    void valueThatTheDatabaseRefusesFailsOnlyItsPage() throws Exception {
        String location = Backend.POSTGRESQL.newLocation(folder);
        crawler(location).depth(0).build().run();
        Backend.POSTGRESQL.execute(location, "ALTER TABLE page ALTER title TYPE varchar(3)");
        site.put("/1", WebSite.html("<title>too long</title>"));
        Status status = crawler(location).depth(1).build().run();
        assertThat(counts(status.errors())).containsOnly(entry("internal", 1L));
        assertThat(status.pages()).isEqualTo(2);
    }

    @Test
    void hostThatDefersOneCrawlerIsLeftAloneByAll() throws Exception {
        String location = Backend.POSTGRESQL.newLocation(folder);
        site.put("/0", WebSite.status(429).with("Retry-After", "3600"));
        Crawler first = crawler(location).follow().build();
        var _ = threads.submit(() -> first.run());
        waitUntil(() -> first.progress().done() == 1);
        waitUntil(() -> !"0".equals(Backend.POSTGRESQL.execute(location, "SELECT max(deferred_until) FROM host")));
        site.hits.clear();
        String[] more = IntStream.range(1, 40).mapToObj(i -> site.url("/" + i)).toArray(String[]::new);
        assertThat(counts(crawler(location).seeds(more).build().run().errors())).containsOnly(entry("deferred", 40L));
        assertThat(site.hits).isEmpty();
    }

    private CrawlerBuilder crawler(String location) {
        return Crawler.builder()
                .database(location)
                .seeds(site.url("/0"))
                .delay(Duration.ZERO)
                .fetcher(http -> http.proxy(""));
    }
}

package weft.bench;

import static weft.bench.ManyHostsServer.message;
import static weft.bench.Processes.require;

import com.google.errorprone.annotations.FormatMethod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weft.Weft;
import weft.crawl.Crawler;
import weft.crawl.CrawlerBuilder;

/** Shows what hosts that must be waited for cost a crawl. Each site is a tree of pages, of ten links each. */
final class RestingHostsCrawl {
    private static final int FAST_PAGES = 40_000;
    private static final int SLOW_HOSTS = 1000;
    private static final int POLITE_HOSTS = 10_000;
    private static final int PAGES_PER_POLITE_HOST = 10;
    private static final int ROUNDS = 5;

    private RestingHostsCrawl() {}

    /** The argument is a folder for the databases. */
    static void main(String[] args) throws Exception {
        try (ManyHostsServer server = new ManyHostsServer(RestingHostsCrawl::response)) {
            List<Double> ratios = new ArrayList<>();
            for (int round = -1; round < ROUNDS; round++) { // The first warms up.
                double alone = fastSite(server, args[0] + "/alone" + round, 0);
                double beside = fastSite(server, args[0] + "/beside" + round, SLOW_HOSTS);
                print(
                        "A fast site: %,.0f pages/s alone, %,.0f beside %,d hosts with Crawl-delay: 60",
                        alone, beside, SLOW_HOSTS);
                if (round >= 0) {
                    ratios.add(beside / alone);
                }
            }
            print("  The median is %.2fx", Contest.quantile(ratios, 0.5));
            int pages = POLITE_HOSTS * PAGES_PER_POLITE_HOST;
            String[] seeds = server.seeds("polite", POLITE_HOSTS);
            double polite = pagesPerSecond(server.crawler(args[0] + "/polite").seeds(seeds), pages);
            double unpaced = pagesPerSecond(
                    server.crawler(args[0] + "/unpaced").seeds(seeds).delay(Duration.ZERO), pages);
            print("%,d hosts: %,.0f pages/s at the default delay, %,.0f with none", POLITE_HOSTS, polite, unpaced);
        }
    }

    private static double fastSite(ManyHostsServer server, String database, int slowHosts) throws Exception {
        return pagesPerSecond(
                server.crawler(database)
                        .seeds(server.seeds("slow", slowHosts))
                        .seeds(server.seeds("fast", 1))
                        .delay(Duration.ZERO),
                FAST_PAGES);
    }

    /** Stops the crawl once it has so many. */
    private static double pagesPerSecond(CrawlerBuilder builder, int pages) throws Exception {
        Crawler crawler = builder.followRepeats().build();
        return Weft.run(() -> {
            Weft.spawnDaemon(() -> crawler.run());
            Weft.timeout(Duration.ofMinutes(5), () -> {
                while (crawler.progress().done() < pages) {
                    Weft.sleep(Duration.ofMillis(20));
                }
            });
            require(crawler.progress().failed() == 0, "pages have failed");
            return pages * 1e9 / Weft.elapsed().toNanos();
        });
    }

    private static String response(String request, String host) {
        if (request.startsWith("GET /robots.txt")) {
            return message(
                    "200 OK",
                    "Content-Type: text/plain",
                    host.startsWith("slow") ? "User-agent: *\nCrawl-delay: 60" : "");
        }
        int page = Integer.parseInt("0" + request.substring("GET /".length(), request.lastIndexOf(' ')));
        int size = host.startsWith("fast") ? FAST_PAGES : PAGES_PER_POLITE_HOST;
        return message(
                "200 OK",
                "Content-Type: text/html",
                IntStream.rangeClosed(10 * page + 1, Math.min(10 * page + 10, size - 1))
                        .mapToObj(next -> "<a href=/" + next + "></a>")
                        .collect(Collectors.joining("", host + " " + page, "")));
    }

    @FormatMethod
    private static void print(String format, Object... values) {
        IO.println(String.format(Locale.ROOT, format, values));
    }
}

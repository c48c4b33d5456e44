package weft.bench;

import static weft.bench.ManyHostsServer.message;
import static weft.bench.Processes.require;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weft.crawl.Crawler;
import weft.crawl.Status;

/**
 * Crawls many hosts, and prints the live heap as it goes. Each seed redirects to its "www.", so there are two hosts to a
 * seed. Each has a robots.txt of 50 rules, and the page links to a site that is not crawled. One loopback server plays
 * them all.
 */
final class ManyHostsCrawl {
    private static final int SAMPLES = 10;
    private static final String ROBOTS = IntStream.range(0, 50)
            .mapToObj(rule -> "Disallow: /private/" + rule + "/\n")
            .collect(Collectors.joining("", "User-agent: *\n", ""));

    private ManyHostsCrawl() {}

    /** The arguments are the number of seeds, and the database. */
    static void main(String[] args) throws Exception {
        int seeds = Integer.parseInt(args[0]);
        try (ManyHostsServer server = new ManyHostsServer(ManyHostsCrawl::response)) {
            Crawler crawler = server.crawler(args[1])
                    .seeds(server.seeds("site", seeds))
                    .delay(Duration.ZERO)
                    .build();
            FutureTask<Status> run = new FutureTask<>(crawler::run);
            Thread.ofPlatform().daemon().start(run);
            watch(crawler, run, seeds);
            require(run.get().pages() == seeds && run.get().failed() == 0, "pages are missing");
        }
    }

    private static void watch(Crawler crawler, FutureTask<Status> run, int seeds) throws InterruptedException {
        long start = System.nanoTime();
        for (int sample = 0; sample < SAMPLES; sample++) {
            long due = seeds * (2L * sample + 1) / (2 * SAMPLES);
            while (crawler.progress().done() < due && !run.isDone()) {
                Thread.sleep(20);
            }
            System.gc();
            long live = ManagementFactory.getMemoryPoolMXBeans().stream()
                    .filter(pool -> pool.getCollectionUsage() != null)
                    .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                    .sum();
            IO.println(String.format(
                    Locale.ROOT,
                    "%,9d seeds %6.1f s %6.1f MB live",
                    due,
                    (System.nanoTime() - start) / 1e9,
                    live / 1e6));
        }
    }

    private static String response(String request, String host) {
        if (request.startsWith("GET /robots.txt")) {
            return message("200 OK", "Content-Type: text/plain", ROBOTS);
        }
        return host.startsWith("www.")
                ? message("200 OK", "Content-Type: text/html", "<a href='http://not." + host + "/'>" + host + "</a>")
                : message("301 Moved", "Location: http://www." + host + "/", "");
    }
}

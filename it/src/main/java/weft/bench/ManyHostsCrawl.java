package weft.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static weft.bench.Processes.require;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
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
        InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
        try (ServerSocket server = new ServerSocket(0, 1000, loopback)) {
            int port = server.getLocalPort();
            Thread.ofPlatform().daemon().start(() -> serve(server));
            Crawler crawler = Crawler.builder()
                    .database(args[1])
                    .seeds(IntStream.range(0, seeds)
                            .mapToObj(seed -> "http://site" + seed + ".test:" + port + "/")
                            .toArray(String[]::new))
                    .delay(Duration.ZERO)
                    .fetcher(http -> http.proxy("").resolve("*", port, loopback))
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

    private static void serve(ServerSocket server) {
        try {
            while (true) {
                Socket socket = server.accept();
                Thread.startVirtualThread(() -> answer(socket));
            }
        } catch (IOException _) {
            // The crawl is over.
        }
    }

    private static void answer(Socket socket) {
        try (socket) {
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8), 512);
            for (String request = in.readLine(); request != null; request = in.readLine()) {
                String host = "";
                for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
                    host = line.startsWith("Host: ") ? line.substring("Host: ".length()) : host;
                }
                socket.getOutputStream().write(response(request, host).getBytes(UTF_8));
            }
        } catch (IOException _) {
            // The crawler has left.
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

    private static String message(String status, String header, String body) {
        return "HTTP/1.1 " + status + "\r\n" + header + "\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
    }
}

package weft.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static weft.bench.Processes.require;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.function.IOConsumer;
import picocli.CommandLine.Command;
import weft.hub.Uninterruptibly;

/** Each process has 16 requests in flight, and each page takes the site 200 ms. Nothing is pinned to a core. */
@Command(
        name = "crawl-shared",
        description = "One process beside three on PostgreSQL, and three through a kill and a crash.")
final class SharedCrawlBenchmark implements Callable<Integer> {
    private static final Duration LATENCY = Duration.ofMillis(200);

    private final GeneratedSite site = new GeneratedSite(12_000);
    private final AtomicInteger requests = new AtomicInteger();
    private String origin = "";

    @Override
    public Integer call() throws Exception {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 256, "/", this::serve);
        server.setExecutor(Thread::startVirtualThread);
        server.start();
        origin = "http://127.0.0.1:" + server.getAddress().getPort();
        try (PostgresServer postgres = new PostgresServer()) {
            double one = crawl("One process", postgres.newDatabase("one"), 1, _ -> {});
            double three = crawl("Three", postgres.newDatabase("three"), 3, _ -> {});
            IO.println(String.format(Locale.ROOT, "Three are %.2fx as fast as one", one / three));
            crawl("Three, with a kill and a crash", postgres.newDatabase("rough"), 3, processes -> {
                awaitRequests(site.pages() / 3, processes);
                processes.getFirst().destroyForcibly();
                awaitRequests(site.pages() / 2, processes);
                postgres.crashAndRestart();
            });
        } finally {
            server.stop(0);
        }
        return 0;
    }

    private double crawl(String title, String database, int count, IOConsumer<List<Process>> meanwhile)
            throws Exception {
        requests.set(0);
        long start = System.nanoTime();
        List<Process> processes = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            processes.add(Processes.start(new ProcessBuilder(Processes.weft(
                    "crawl",
                    origin + GeneratedSite.pathOf(0),
                    "-q",
                    "--db=" + database,
                    "--delay=0",
                    "--concurrency=16",
                    "--per-host=48",
                    "--proxy="))));
        }
        meanwhile.accept(processes);
        for (Process process : processes) {
            Processes.await(process);
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        require(processes.getLast().exitValue() == 0, "a crawl failed");
        site.check(database, origin);
        IO.println(String.format(
                Locale.ROOT,
                "%-32s%6.1f s%5.0f pages/s. %,d requests, and each of the %,d pages stored once",
                title,
                seconds,
                site.pages() / seconds,
                requests.get(),
                site.pages()));
        return seconds;
    }

    private void awaitRequests(int count, List<Process> processes) {
        while (requests.get() < count && processes.getLast().isAlive()) {
            LockSupport.parkNanos(LATENCY.toNanos());
        }
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String number = exchange.getRequestURI().getPath().replaceAll(".*/|\\D", "");
            if (number.isEmpty()) {
                exchange.sendResponseHeaders(404, -1);
                return;
            }
            requests.incrementAndGet();
            Uninterruptibly.run(() -> Thread.sleep(LATENCY));
            byte[] body = site.html(Integer.parseInt(number)).getBytes(UTF_8);
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}

package weft.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static weft.bench.Processes.require;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import weft.Weft;
import weft.http.Fetcher;

/** How late a tasklet that sleeps for a millisecond wakes, while 64 others fetch; and what the hub does meanwhile. */
final class HubDelays {
    private static final int ZIPPED_SIZE = 32 << 20;

    private HubDelays() {}

    static void measure(Nginx nginx, Path root) throws Exception {
        GeneratedSite site = new GeneratedSite(10_000);
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(root.resolve("zipped")))) {
            out.write(
                    IntStream.range(0, site.pages())
                            .mapToObj(site::html)
                            .collect(Collectors.joining())
                            .getBytes(US_ASCII),
                    0,
                    ZIPPED_SIZE);
        }
        Process process = Processes.java(
                List.of(),
                HubDelays.class,
                nginx.origin(),
                "" + nginx.tlsPort(),
                nginx.certificate().toString());
        process.inputReader().lines().forEach(IO::println);
        Processes.await(process);
    }

    static void main(String[] args) throws Exception {
        Nginx.trust(Path.of(args[2]));
        int port = Integer.parseInt(args[1]);
        try (Fetcher http = Fetcher.builder()
                .proxy("")
                .perHost(64)
                .resolve("*", port, InetAddress.ofLiteral("127.0.0.1"))
                .build()) {
            Weft.run(() -> {
                Weft.Mapper<Integer, Boolean, IOException> handshake =
                        host -> http.get("https://h" + host + ".bench.test:" + port + "/small")
                                .text()
                                .equals(Nginx.SMALL);
                watch("the first 200 handshakes", IntStream.range(0, 200), handshake);
                watch("5,000 more", IntStream.range(200, 5200), handshake);
                printShareOfHandshakes(() -> watch("2,000 more, profiled", IntStream.range(5200, 7200), handshake));
                watch(
                        "64 gzipped bodies of 32 MiB",
                        IntStream.range(0, 64),
                        _ -> http.stream(
                                        args[0] + "/zipped",
                                        (_, body) -> body.transferTo(OutputStream.nullOutputStream()))
                                == ZIPPED_SIZE);
            });
        }
    }

    private static void watch(String title, IntStream items, Weft.Mapper<Integer, Boolean, IOException> fetch)
            throws Exception {
        List<Double> delays = new ArrayList<>();
        Weft.scope(() -> {
            Weft.spawnDaemon(() -> {
                while (true) {
                    long start = System.nanoTime();
                    Weft.sleep(Duration.ofMillis(1));
                    delays.add((System.nanoTime() - start) / 1e6 - 1);
                }
            });
            Weft.mapUnordered(items.boxed().toList(), 64, fetch).forEach(right -> require(right, "a body is wrong"));
        });
        IO.println(String.format(
                Locale.ROOT,
                "The hub's delay under %s: median %.1f ms, p99 %.1f ms, worst %.1f ms",
                title,
                Contest.quantile(delays, 0.5),
                Contest.quantile(delays, 0.99),
                Contest.quantile(delays, 1)));
    }

    /** Only tasklets are virtual threads here. */
    private static void printShareOfHandshakes(Weft.Action<?> work) throws Exception {
        Path file = Files.createTempFile("weft", ".jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
            Weft.offload(recording::start);
            work.run();
            List<RecordedEvent> samples = Weft.offload(() -> {
                recording.dump(file);
                return RecordingFile.readAllEvents(file).stream()
                        .filter(event -> event.hasField("sampledThread"))
                        .toList();
            });
            Map<String, Long> shares = samples.stream()
                    .collect(Collectors.groupingBy(
                            sample -> (sample.getThread("sampledThread").isVirtual() ? "on the hub, " : "off the hub, ")
                                    + (sample.getStackTrace().getFrames().stream()
                                                    .anyMatch(
                                                            frame -> frame.getMethod()
                                                                    .getType()
                                                                    .getName()
                                                                    .matches(
                                                                            "sun.security.*(Handshake|Ticket|\\.ec\\.|intpoly).*|weft.http.connect.Handshake"))
                                            ? "handshakes"
                                            : "the rest"),
                            TreeMap::new,
                            Collectors.counting()));
            shares.forEach((where, count) -> IO.println(String.format(
                    Locale.ROOT, "  %4.1f%% of Java's CPU time is %s", 100.0 * count / samples.size(), where)));
        } finally {
            Files.delete(file);
        }
    }
}

package weft.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;
import weft.bench.Commands.Entrant;

/** The command on one host, with 64 requests in flight. */
record CommandRaces(Nginx nginx, Commands commands) {
    private static final String LIMITS = "--concurrency=64 --per-host=64";
    private static final int ARCHIVED_ROWS = 40_000;

    /** The program that the time of one URL is compared with. */
    static final class Hello {
        private Hello() {}

        static void main() {
            IO.println("Hello");
        }
    }

    void lists() throws Exception {
        for (int rows : List.of(100_000, 1_000_000)) {
            long bytes = (long) rows * Nginx.SMALL.length();
            commands.writeList(rows, row -> nginx.origin() + "/small/" + row);
            commands.raceAndDraw(
                    String.format(Locale.ROOT, "%,d URLs", rows),
                    rows > 100_000 ? 3 : 5,
                    new Entrant("weft fetch", () -> commands.fetch(LIMITS, rows, Nginx.SMALL)),
                    new Entrant(
                            "curl -Z",
                            () -> commands.bodies(Commands.CURL + nginx.origin() + "/small/[1-" + rows + "]", bytes)),
                    new Entrant(
                            "wget2",
                            () -> commands.bodies(
                                    "wget2 -q --no-proxy --max-threads=64 -O - -i " + commands.list(), bytes)));
        }
    }

    void oneUrl() throws Exception {
        Path classes = commands.folder().resolve("classes");
        String file = Hello.class.getName().replace('.', '/') + ".class";
        try (InputStream hello = Objects.requireNonNull(ClassLoader.getSystemResourceAsStream(file))) {
            FileUtils.copyToFile(hello, classes.resolve(file).toFile());
        }
        String java = System.getProperty("java.home") + "/bin/java -cp " + classes + " " + Hello.class.getName();
        var _ = commands.race(
                "One URL",
                21,
                new Entrant("hello world", () -> commands.time("0", java)),
                new Entrant("weft fetch, http", () -> fetchOne(nginx.origin(), "")),
                new Entrant("weft fetch, https", () -> fetchOne(nginx.tlsOrigin(), "--cacert=" + nginx.certificate())));
    }

    /** Each page is 50 KB of HTML, and comes gzipped. nginx has the second core in both runs. */
    void archiving() throws Exception {
        GeneratedSite site = new GeneratedSite(1000);
        String page = IntStream.range(0, 10).mapToObj(site::html).collect(Collectors.joining());
        try (OutputStream out =
                new GZIPOutputStream(Files.newOutputStream(commands.folder().resolve("zipped-page")))) {
            out.write(page.getBytes(UTF_8));
        }
        commands.writeList(ARCHIVED_ROWS, row -> nginx.origin() + "/zipped-page?" + row);
        var _ = commands.race(
                "--warc, with 40,000 gzipped pages",
                3,
                new Entrant("on both cores", () -> archive("0,1", page)),
                new Entrant("on one", () -> archive("0", page)));
    }

    private double archive(String cores, String page) throws IOException, InterruptedException {
        Path warc = commands.folder().resolve("pages.warc.gz");
        double seconds = commands.time(cores, commands.weft(LIMITS + " --warc=" + warc));
        commands.requireRecords(ARCHIVED_ROWS, ListBenchmark.sha256(page));
        Files.delete(warc);
        return seconds;
    }

    private double fetchOne(String origin, String options) throws IOException, InterruptedException {
        double seconds = commands.time(
                "0", System.getProperty("weft.launcher") + " fetch -q --proxy= " + origin + "/small " + options);
        commands.requireRecords(1, ListBenchmark.sha256(Nginx.SMALL));
        return seconds;
    }
}

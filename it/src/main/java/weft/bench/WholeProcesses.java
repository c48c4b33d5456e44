package weft.bench;

import static weft.bench.Processes.require;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The launcher beside curl and wget2, from start to exit, with 64 requests in flight. Each writes to a file, which is checked. */
record WholeProcesses(Nginx nginx, Path folder, Chart chart) {
    private static final int HOSTS = 5000;
    private static final int ROUNDS = 3;
    private static final String CURL =
            "curl -s -Z --parallel-max 64 --parallel-immediate --no-progress-meter --noproxy * ";

    /** The program that the time of one URL is compared with. */
    static final class Hello {
        private Hello() {}

        static void main() {
            IO.println("Hello");
        }
    }

    void compareLists() throws Exception {
        weft(list(1, row -> nginx.origin() + "/small")); // The launcher builds.
        compareOneUrl();
        for (int rows : List.of(100_000, 1_000_000)) {
            List<String> urls = list(rows, row -> nginx.origin() + "/small/" + row);
            List<Double> weft = new ArrayList<>();
            List<Double> curl = new ArrayList<>();
            List<Double> wget = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                weft.add(weft(urls));
                curl.add(bodies(rows, CURL + nginx.origin() + "/small/[1-" + rows + "]"));
                wget.add(bodies(rows, "wget2 -q --no-proxy --max-threads=64 -O - -i " + folder.resolve("list")));
            }
            String work = String.format(Locale.ROOT, "weft fetch, %,d URLs", rows);
            report(work, Contest.quantile(weft, 0.5), "curl -Z", Contest.quantile(curl, 0.5));
            report(work, Contest.quantile(weft, 0.5), "wget2", Contest.quantile(wget, 0.5));
        }
    }

    void compareHandshakes() throws Exception {
        List<String> urls = list(HOSTS, row -> "https://h" + row + ".bench.test:" + nginx.tlsPort() + "/small");
        String[] options = {
            "--cacert", nginx.certificate().toString(), "--resolve", "*:" + nginx.tlsPort() + ":127.0.0.1"
        };
        report(
                "weft fetch, 5,000 TLS handshakes",
                weft(urls, options),
                "curl -Z",
                bodies(
                        HOSTS,
                        CURL
                                + String.join(" ", options) + " https://h[1-" + HOSTS + "].bench.test:"
                                + nginx.tlsPort() + "/small"));
    }

    private void compareOneUrl() throws Exception {
        Path classes = folder.resolve("classes");
        String file = Hello.class.getName().replace('.', '/') + ".class";
        try (InputStream hello = Objects.requireNonNull(ClassLoader.getSystemResourceAsStream(file))) {
            FileUtils.copyToFile(hello, classes.resolve(file).toFile());
        }
        List<String> java = List.of(
                System.getProperty("java.home") + "/bin/java", "-cp", classes.toString(), Hello.class.getName());
        List<Double> weft = new ArrayList<>();
        List<Double> hello = new ArrayList<>();
        for (int i = 0; i < 21; i++) {
            weft.add(weft(List.of("one")));
            hello.add(time(java));
        }
        double ours = Contest.quantile(weft, 0.5);
        double bare = Contest.quantile(hello, 0.5);
        IO.println(String.format(
                Locale.ROOT,
                "weft fetch, one URL: %.0f ms, and hello world %.0f ms. It takes %.1fx the time",
                1e3 * ours,
                1e3 * bare,
                ours / bare));
    }

    private List<String> list(int rows, IntFunction<String> url) throws IOException {
        List<String> urls = IntStream.rangeClosed(1, rows).mapToObj(url).toList();
        Files.write(folder.resolve("list"), urls);
        return urls;
    }

    private double weft(List<String> urls, String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("weft.launcher"),
                "fetch",
                "-q",
                "--proxy=",
                "--per-host=64",
                "-i",
                folder + "/list"));
        command.addAll(List.of(options));
        double seconds = time(command);
        String hash = ListBenchmark.sha256(Nginx.SMALL);
        try (Stream<String> records = Files.lines(folder.resolve("out"))) {
            require(records.filter(line -> line.contains(hash)).count() == urls.size(), "weft missed bodies");
        }
        return seconds;
    }

    private double bodies(int rows, String command) throws Exception {
        double seconds = time(List.of(command.split(" ")));
        require(
                Files.size(folder.resolve("out")) == (long) rows * Nginx.SMALL.length(),
                "bodies are missing: " + command);
        return seconds;
    }

    private double time(List<String> command) throws Exception {
        Files.deleteIfExists(folder.resolve("out"));
        long start = System.nanoTime();
        Processes.await(Processes.start(Processes.pinned(0, command)
                .redirectOutput(folder.resolve("out").toFile())));
        return (System.nanoTime() - start) / 1e9;
    }

    private void report(String work, double weft, String peer, double theirs) {
        IO.println(String.format(
                Locale.ROOT, "%s: %.1f s, and %s %.1f s. Weft is %.2fx", work, weft, peer, theirs, theirs / weft));
        chart.add(work, peer, theirs / weft);
    }
}

package weft.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static weft.bench.Processes.require;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the command in a JVM of its own, on the first core, with a 256 MB heap and 1,024 descriptors. */
@Command(
        name = "lists",
        description = "weft fetch on millions of URLs, a 3 GB body, and servers that fail or cost memory.")
final class ListBenchmark implements Callable<Integer> {
    private static final int HOSTS = 5000;
    private static final Duration PATIENCE = Duration.ofMinutes(15);
    private static final Pattern AFTER_FULL_GC = Pattern.compile("Pause Full.*->(\\d+)M");
    private static final Pattern RECORD = Pattern.compile(
            "\\{\"row\":(\\d+),\"input\":\"http://[^/]+([^\"]+)\".*?\"status\":(\\w+).*?\"sha256\":\"?(\\w+).*");

    @Option(names = "--table-rows", description = "Rows for the table and the refresh.")
    int tableRows = 5_000_000;

    @Option(names = "--only-table", description = "Run just the table and the refresh.")
    boolean onlyTable;

    @Override
    public Integer call() throws Exception {
        Path folder = Files.createTempDirectory("weft-lists");
        try (MoodyServer server = new MoodyServer()) {
            Run run = new Run(folder, server.port());
            run.tableAndRefresh(tableRows);
            if (onlyTable) {
                return 0;
            }
            run.list("100,000, sorted by host", 100_000, row -> row / 20, "/page");
            run.list("1,000,000, sorted by host", 1_000_000, row -> row / 200, "/page");
            run.list("1,000,000, hosts mixed", 1_000_000, row -> row % HOSTS, "/page");
            run.list("1,000,000 on one host", 1_000_000, _ -> 0, "/page");
            run.list("100,000, 1 request in 10 spoiled", 100_000, row -> row % HOSTS, "/moody", "--idle-timeout=1");
            IO.println(String.format(Locale.ROOT, "  The server spoiled %,d requests", server.spoiled()));
            run.hugeBody();
            run.hard("500 Brotli bodies of 20 MB", 500, HardResponses.BROTLI);
            run.hard("500 gzip bodies of 20 MB", 500, HardResponses.GZIP);
            run.hard("2,000 of 10,000 gzip members", 2000, HardResponses.MEMBERS);
            run.hard("2,000 with 4,990 headers", 2000, HardResponses.HEADERS);
        } finally {
            PathUtils.deleteDirectory(folder);
        }
        return 0;
    }

    private record Run(Path folder, int port) {
        void list(String title, int rows, IntUnaryOperator hostOf, String path, String... options) throws Exception {
            writeList(rows, hostOf, path);
            fetch(title, options);
            BitSet seen = new BitSet();
            Map<String, Long> statuses;
            try (Stream<String> records = Files.lines(folder.resolve("records"))) {
                statuses = records.collect(
                        Collectors.groupingBy(line -> check(line, seen), TreeMap::new, Collectors.counting()));
            }
            require(seen.cardinality() == rows, "rows are missing");
            IO.println("  One record for each row, and every body right. By status: " + statuses);
        }

        void tableAndRefresh(int rows) throws Exception {
            writeList(rows, row -> row / 1000 % HOSTS, "/page");
            Path table = folder.resolve("table.csv");
            for (String mode : List.of("--overwrite", "--refresh")) {
                run(String.format(Locale.ROOT, "%,d to a table, %s", rows, mode), "-o", table.toString(), mode);
                try (Stream<String> lines = Files.lines(table)) {
                    String expected = mode.equals("--refresh") ? ",same" : ",200,";
                    require(lines.filter(line -> line.contains(expected)).count() == rows, "rows are missing or wrong");
                }
            }
            PathUtils.cleanDirectory(folder);
        }

        private void writeList(int rows, IntUnaryOperator hostOf, String path) throws IOException {
            Iterable<String> urls = () -> IntStream.range(0, rows)
                    .mapToObj(row -> "http://h" + hostOf.applyAsInt(row) + ".test:" + port + path + row)
                    .iterator();
            Files.write(folder.resolve("list.txt"), urls);
        }

        void hugeBody() throws Exception {
            Files.writeString(folder.resolve("list.txt"), "http://huge.test:" + port + "/huge");
            fetch("A 3 GiB body to disk", "--dir", folder.resolve("bodies").toString());
            require(PathUtils.sizeOfDirectory(folder.resolve("bodies")) == MoodyServer.HUGE, "the body is not whole");
        }

        /** Each row is on a host of its own, so that all the slots are in use. */
        void hard(String title, int rows, HardResponses response) throws Exception {
            Files.write(
                    folder.resolve("list.txt"),
                    IntStream.range(0, rows)
                            .mapToObj(row -> "http://h" + row + ".test:" + port + "/hard/" + response + "/")
                            .toList());
            fetch(title);
            String sha256 = sha256("\0".repeat(response.decodedSize()));
            try (Stream<String> records = Files.lines(folder.resolve("records"))) {
                require(
                        records.filter(record -> record.contains(sha256)).count() == rows,
                        "a body is wrong or missing");
            }
        }

        private void fetch(String title, String... options) throws Exception {
            run(
                    title,
                    Stream.concat(Stream.of("-o", folder + "/records", "--overwrite"), Stream.of(options))
                            .toArray(String[]::new));
        }

        private void run(String title, String... options) throws Exception {
            Path bin = Path.of(System.getProperty("java.home"), "bin");
            Path log = folder.resolve("gc.log");
            List<String> command = new ArrayList<>(List.of("prlimit", "--nofile=1024", bin + "/java", "-Xmx256m"));
            command.addAll(List.of("-Xlog:gc:" + log, "-cp", System.getProperty("java.class.path"), "weft.cli.Main"));
            command.addAll(List.of("fetch", "-q", "-i", folder + "/list.txt"));
            command.addAll(List.of("--proxy=", "--resolve=*:" + port + ":127.0.0.1"));
            command.addAll(List.of(options));
            long start = System.nanoTime();
            Process weft = Processes.start(0, command);
            long residentKib = 0;
            for (int tick = 1; !weft.waitFor(Duration.ofMillis(100)); tick++) {
                require(System.nanoTime() - start < PATIENCE.toNanos(), "the run did not end");
                residentKib = Math.max(residentKib, Processes.peakResidentKib(weft.toHandle()));
                if (tick % 30 == 0) {
                    new ProcessBuilder(bin + "/jcmd", String.valueOf(weft.pid()), "GC.run").start();
                }
            }
            require(weft.exitValue() <= 1, "the command failed");
            IO.println(String.format(
                    Locale.ROOT,
                    "%-36s%6.1f s%5d MB of live heap%5d MB resident",
                    title,
                    (System.nanoTime() - start) / 1e9,
                    AFTER_FULL_GC
                            .matcher(Files.readString(log))
                            .results()
                            .mapToInt(size -> Integer.parseInt(size.group(1)))
                            .max()
                            .orElse(-1),
                    residentKib / 1024));
        }
    }

    /** Returns the record's status. */
    private static String check(String line, BitSet seen) {
        Matcher record = RECORD.matcher(line);
        require(record.matches() && !seen.get(Integer.parseInt(record.group(1))), "a record is torn or repeated");
        seen.set(Integer.parseInt(record.group(1)));
        require(
                !record.group(3).equals("200") || record.group(4).equals(sha256(MoodyServer.bodyOf(record.group(2)))),
                "a body is wrong");
        return record.group(3);
    }

    static String sha256(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(ISO_8859_1)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }
}

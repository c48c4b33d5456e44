package weft.bench;

import static weft.bench.Processes.require;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weft.crawl.CrawlDatabase;

/** Whole processes, one after the other, through the launcher. nginx has the second core, and shares it when Weft gets both. */
@Command(
        name = "manual",
        description = "A crawl, an export and a list of real pages, and a large file, beside wget2 and curl.")
final class ManualBenchmark implements Callable<Integer> {
    private static final String ONE_CORE = "0";
    private static final String TWO_CORES = "0,1";
    private static final int ROUNDS = 5;

    @Parameters(description = "A folder of HTML with an index.html (${DEFAULT-VALUE}).", arity = "0..1")
    Path manual = Path.of("/usr/share/doc/python3-doc/html");

    @Option(names = "--copies", description = "How many copies of it the site has (${DEFAULT-VALUE}).")
    int copies = 12;

    @Option(names = "--file-mb", description = "The size of the one large file (${DEFAULT-VALUE}).")
    int fileMegabytes = 2000;

    @Override
    public Integer call() throws Exception {
        require(Files.exists(manual.resolve("index.html")), "there is no index.html in " + manual);
        Path folder = Files.createTempDirectory("weft-manual");
        try (Nginx nginx = new Nginx(writeSite(folder.resolve("site")))) {
            weft(ONE_CORE, "--help"); // It builds.
            String seed = nginx.origin() + "/index.html";
            Path database = folder.resolve("one.db");
            double one = crawl(ONE_CORE, seed, database);
            double two = crawl(TWO_CORES, seed, folder.resolve("two.db"));
            double mirror = wget(folder.resolve("mirror"), "-r", "-l", "0", seed);

            List<String> urls = new ArrayList<>();
            long bytes;
            try (CrawlDatabase crawl = CrawlDatabase.open(database.toString())) {
                bytes = crawl.pages()
                        .mapToLong(page -> {
                            urls.add(page.url());
                            return page.raw().length;
                        })
                        .sum();
            }
            long mirrored = pagesIn(folder.resolve("mirror"));
            require(mirrored == urls.size(), "Weft found " + urls.size() + " pages, and wget2 " + mirrored);
            print("%,d pages, %,d MB", urls.size(), bytes / 1_000_000);
            print("Crawl, one core: %.1f s, %.2fx wget2 -r (%.1f s)", one, mirror / one, mirror);
            print("Crawl, two cores: %.1f s, %.2fx itself on one", two, one / two);
            print("Database: %.2fx the pages' bytes", (double) Files.size(database) / bytes);
            for (String cores : List.of(ONE_CORE, TWO_CORES)) {
                double seconds = weft(cores, "export", "--db=" + database, "--main", "--markdown");
                print("Export, on cores %s: %.1f s, %.0f MB/s", cores, seconds, bytes / seconds / 1e6);
            }
            compareLists(folder, urls);
            compareDownloads(folder, nginx.origin());
        } finally {
            PathUtils.deleteDirectory(folder);
        }
        return 0;
    }

    /** Each copy has its own words, or the crawl would take it for a repeat. */
    private Path writeSite(Path site) throws IOException {
        Path source = manual.toRealPath();
        List<Path> pages;
        try (Stream<Path> files = Files.walk(source)) {
            pages = files.filter(file -> file.toString().endsWith(".html")).toList();
        }
        StringBuilder index = new StringBuilder();
        for (int copy = 0; copy < copies; copy++) {
            String name = "copy" + Character.toString('a' + copy % 26).repeat(1 + copy / 26);
            index.append("<a href=\"" + name + "/index.html\">" + name + "</a>\n");
            for (Path page : pages) {
                Path target = site.resolve(name).resolve(source.relativize(page));
                Files.createDirectories(target.getParent());
                Files.writeString(target, Files.readString(page).replace("</title>", " " + name + "</title>"));
            }
        }
        Files.writeString(site.resolve("index.html"), index);
        return site;
    }

    private static void compareLists(Path folder, List<String> urls) throws Exception {
        String list = Files.write(folder.resolve("list"), urls).toString();
        Path out = folder.resolve("out");
        Callable<Boolean> isWhole = () -> pagesIn(out) == urls.size();
        compare(
                "List, beside wget2",
                out,
                isWhole,
                () -> weft(ONE_CORE, "fetch", "-q", "-i", list, "--dir=" + out, "--per-host=16", "--proxy="),
                () -> wget(out, "-x", "-i", list));
    }

    private void compareDownloads(Path folder, String origin) throws Exception {
        Path source = folder.resolve("site/large.bin");
        byte[] block = new byte[1_000_000];
        new Random(1).nextBytes(block);
        try (OutputStream file = Files.newOutputStream(source)) {
            for (int i = 0; i < fileMegabytes; i++) {
                file.write(block);
            }
        }
        Path out = folder.resolve("out");
        String url = origin + "/large.bin";
        String steps =
                "curl -s --noproxy '*' --create-dirs -o \"$1\" \"$2\" && sync \"$1\" && openssl dgst -sha256 \"$1\"";
        compare(
                "One file, beside curl, a sync and SHA-256",
                out,
                () -> Files.mismatch(source, filesIn(out).getFirst()) < 0,
                () -> weft(ONE_CORE, "fetch", "-q", url, "--dir=" + out, "--proxy="),
                () -> time(ONE_CORE, List.of("sh", "-c", steps, "sh"), out + "/large.bin", url));
    }

    /** They take turns to fill {@code out}, and each gives its seconds. */
    private static void compare(
            String work, Path out, Callable<Boolean> isWhole, Callable<Double> ours, Callable<Double> theirs)
            throws Exception {
        double[][] seconds = new double[2][ROUNDS];
        for (int turn = 0; turn < 2 * ROUNDS; turn++) {
            seconds[turn % 2][turn / 2] = (turn % 2 == 0 ? ours : theirs).call();
            require(isWhole.call(), work + ": something is missing");
            PathUtils.deleteDirectory(out);
        }
        double[] ratios = IntStream.range(0, ROUNDS)
                .mapToDouble(round -> seconds[1][round] / seconds[0][round])
                .sorted()
                .toArray();
        Arrays.sort(seconds[0]);
        print(
                "%s: %.1f s, %.2fx (%.2f to %.2f)",
                work, seconds[0][ROUNDS / 2], ratios[ROUNDS / 2], ratios[0], ratios[ROUNDS - 1]);
    }

    private static double crawl(String cores, String seed, Path database) throws Exception {
        return weft(cores, "crawl", seed, "-q", "--db=" + database, "--delay=0", "--per-host=16", "--proxy=");
    }

    private static double weft(String cores, String... args) throws Exception {
        return time(cores, List.of(System.getProperty("weft.launcher")), args);
    }

    private static double wget(Path folder, String... args) throws Exception {
        return time(ONE_CORE, List.of("wget2", "-q", "--no-proxy", "--max-threads=16", "-P", folder.toString()), args);
    }

    private static double time(String cores, List<String> program, String... args) throws Exception {
        List<String> command = Stream.of(List.of("taskset", "-c", cores), program, List.of(args))
                .flatMap(List::stream)
                .toList();
        long start = System.nanoTime();
        Processes.await(Processes.start(new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD)));
        return (System.nanoTime() - start) / 1e9;
    }

    private static long pagesIn(Path folder) throws IOException {
        return filesIn(folder).stream()
                .filter(file -> file.toString().endsWith(".html"))
                .count();
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static void print(String format, Object... values) {
        IO.println(String.format(Locale.ROOT, format, values));
    }
}

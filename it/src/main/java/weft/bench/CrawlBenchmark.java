package weft.bench;

import static weft.bench.Processes.require;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Whole processes on the first core, one after the other, and nginx on the second. */
@Command(name = "crawl", description = "weft crawl beside Scrapy and wget2, on a generated site.")
final class CrawlBenchmark implements Callable<Integer> {
    /** It keeps what Weft keeps: the title, the text and the bytes. */
    private static final String SPIDER = """
        import scrapy
        from scrapy.linkextractors import LinkExtractor

        class Site(scrapy.Spider):
            name = "site"
            links = LinkExtractor()
            custom_settings = {
                "CONCURRENT_REQUESTS": 16, "CONCURRENT_REQUESTS_PER_DOMAIN": 16, "ROBOTSTXT_OBEY": True,
                "TELNETCONSOLE_ENABLED": False, "HTTPPROXY_ENABLED": False,
                "COOKIES_ENABLED": False, "REFERER_ENABLED": False, "REQUEST_FINGERPRINTER_IMPLEMENTATION": "2.7"}

            def start_requests(self):
                yield scrapy.Request(self.seed)

            def parse(self, response):
                yield {"url": response.url, "title": response.xpath("string(//title)").get(),
                       "text": response.xpath("normalize-space(//body)").get(), "raw": response.text}
                for link in self.links.extract_links(response):
                    yield scrapy.Request(link.url)
        """;

    @Option(names = "--pages", description = "The size of the site (${DEFAULT-VALUE}).")
    int pages = 100_000;

    @Option(names = "--hosts", description = "Instead, crawl so many seeds' hosts in 256 MB, and show the live heap.")
    int hosts;

    @Option(names = "--resting", description = "Instead, crawl beside many hosts that must be waited for, in 256 MB.")
    boolean resting;

    @Option(names = "--no-scrapy", description = "Leave out Scrapy, which takes 20 minutes.")
    boolean noScrapy;

    @Override
    public Integer call() throws Exception {
        Path folder = Files.createTempDirectory("weft-crawl");
        GeneratedSite site = new GeneratedSite(pages);
        try {
            if (hosts > 0) {
                runInSmallHeap(ManyHostsCrawl.class, Integer.toString(hosts), folder + "/crawl.db");
                return 0;
            }
            if (resting) {
                runInSmallHeap(RestingHostsCrawl.class, folder.toString());
                return 0;
            }
            site.writeTo(folder.resolve("site"));
            try (Nginx nginx = new Nginx(folder.resolve("site"))) {
                String seed = nginx.origin() + GeneratedSite.pathOf(0);
                String launcher = System.getProperty("weft.launcher");
                Processes.time(List.of("bash", "-c", "\"$0\" --help >/dev/null", launcher)); // It builds.
                double weft = Processes.time(List.of(
                        "env",
                        "JAVA_OPTS=-Xmx256m",
                        launcher,
                        "crawl",
                        seed,
                        "-q",
                        "--db=" + folder + "/crawl.db",
                        "--delay=0",
                        "--per-host=16",
                        "--proxy="));
                print("Weft", weft, weft);
                printCosts(site.check(folder + "/crawl.db", nginx.origin()));
                print("wget2 -r", wget(seed, folder.resolve("wget")), weft);
                if (!noScrapy) {
                    print("Scrapy", scrapy(seed, folder), weft);
                }
            }
        } finally {
            PathUtils.deleteDirectory(folder);
        }
        return 0;
    }

    private static void runInSmallHeap(Class<?> program, String... args) throws Exception {
        List<String> command = Processes.javaCommand(program.getName(), args);
        command.addAll(1, List.of("-Xmx256m", "-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED"));
        Process process = Processes.start(new ProcessBuilder(command).inheritIO());
        Processes.await(process);
        require(process.exitValue() == 0, "the crawl failed");
    }

    private double wget(String seed, Path folder) throws Exception {
        double seconds = Processes.time(List.of(
                "wget2", "-r", "-l", "0", "-q", "--no-proxy", "--max-threads=16", "-P", folder.toString(), seed));
        require(PathUtils.countDirectory(folder).getFileCounter().get() >= pages, "wget2 missed pages");
        return seconds;
    }

    private double scrapy(String seed, Path folder) throws Exception {
        Path spider = Files.writeString(folder.resolve("spider.py"), SPIDER);
        double seconds = Processes.time(List.of(
                "scrapy",
                "runspider",
                "--loglevel=ERROR",
                spider.toString(),
                "-a",
                "seed=" + seed,
                "-o",
                folder + "/items.jsonl"));
        try (Stream<String> items = Files.lines(folder.resolve("items.jsonl"))) {
            require(items.count() == pages, "Scrapy missed pages");
        }
        return seconds;
    }

    private void print(String name, double seconds, double weftSeconds) {
        IO.println(String.format(
                Locale.ROOT,
                "%-10s%7.1f s%,8.0f pages/s   Weft is %.2fx",
                name,
                seconds,
                pages / seconds,
                seconds / weftSeconds));
    }

    private static void printCosts(long[] millis) {
        int tenth = millis.length / 10;
        IO.println("  Microseconds for a page, in each tenth: "
                + IntStream.range(0, 10)
                        .mapToObj(i -> 1000 * (millis[(i + 1) * tenth - 1] - millis[i * tenth]) / tenth)
                        .toList());
    }
}

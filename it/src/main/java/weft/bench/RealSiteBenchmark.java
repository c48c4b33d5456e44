package weft.bench;

import static weft.bench.Processes.require;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import weft.crawl.CrawlDatabase;

@Command(name = "crawl-site", description = "The pages that weft crawl and wget2 -r find in a folder of HTML.")
final class RealSiteBenchmark implements Callable<Integer> {
    @Parameters(description = "The site (${DEFAULT-VALUE}).", arity = "0..1")
    Path root = Path.of("/usr/share/doc/python3-doc/html");

    @Override
    public Integer call() throws Exception {
        require(Files.exists(root.resolve("index.html")), "there is no index.html in " + root);
        Path folder = Files.createTempDirectory("weft-site");
        try (Nginx nginx = new Nginx(root.toAbsolutePath())) {
            String seed = nginx.origin() + "/index.html";
            Path mirror = folder.resolve("wget");
            Processes.time(Processes.weft("crawl", seed, "--db=" + folder + "/crawl.db", "--delay=0", "--proxy="));
            Processes.time(List.of("wget2", "-r", "-l", "0", "-q", "--no-proxy", "-nH", "-P", mirror.toString(), seed));
            try (CrawlDatabase crawl = CrawlDatabase.open(folder + "/crawl.db");
                    Stream<Path> files = Files.walk(mirror)) {
                Set<String> ours = crawl.pages()
                        .map(page -> URI.create(page.url()).getPath().replaceAll("/$", "/index.html"))
                        .collect(Collectors.toSet());
                Set<String> theirs = files.map(file -> "/" + mirror.relativize(file))
                        .filter(name -> name.endsWith(".html"))
                        .collect(Collectors.toSet());
                print("Weft", ours, theirs);
                print("wget2", theirs, ours);
            }
        } finally {
            PathUtils.deleteDirectory(folder);
        }
        return 0;
    }

    private static void print(String name, Set<String> found, Set<String> other) {
        IO.println(name + " has " + found.size() + " pages. It alone has "
                + found.stream().filter(page -> !other.contains(page)).sorted().toList());
    }
}

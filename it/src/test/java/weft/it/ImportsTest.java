package weft.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportsTest {
    /** A package may use only those before it. */
    private static final List<String> LAYERS = List.of(
            "weft.env",
            "weft.sandbox",
            "weft.spin",
            "weft.hub",
            "weft",
            "weft.sync",
            "weft.jdbc",
            "weft.net",
            "weft.net.dns",
            "weft.agent",
            "weft.flow.graph",
            "weft.flow",
            "weft.sim.trace",
            "weft.sim.tcp",
            "weft.sim.nio",
            "weft.sim.tls",
            "weft.sim.classes",
            "weft.sim.machine",
            "weft.sim.rewrite",
            "weft.sim.plans",
            "weft.sim.statics",
            "weft.sim.hooks",
            "weft.sim.search",
            "weft.sim.report",
            "weft.sim.http",
            "weft.sim",
            "weft.http.advice",
            "weft.http.text",
            "weft.http.url",
            "weft.http.judge",
            "weft.http.memory",
            "weft.http.coding",
            "weft.http.cookie",
            "weft.http.body",
            "weft.http.call",
            "weft.http.secrets",
            "weft.http",
            "weft.http.wire",
            "weft.http.wire.http1",
            "weft.http.wire.http2",
            "weft.http.connect.address",
            "weft.http.connect.tls",
            "weft.http.connect",
            "weft.http.steps",
            "weft.http.schedule",
            "weft.http.internal",
            "weft.http.engine",
            "weft.http.micrometer",
            "weft.http.transfer",
            "weft.http.jdk",
            "weft.http.jdk.url",
            "weft.store.io",
            "weft.lists",
            "weft.store.secrets",
            "weft.store",
            "weft.store.files",
            "weft.store.warc",
            "weft.store.records",
            "weft.store.job",
            "weft.crawl.driver",
            "weft.crawl.markup",
            "weft.crawl.text",
            "weft.crawl.read",
            "weft.crawl.robots",
            "weft.crawl",
            "weft.crawl.sql",
            "weft.crawl.rules",
            "weft.crawl.db",
            "weft.crawl.run",
            "weft.cli.report",
            "weft.cli.curl",
            "weft.cli.launch",
            "weft.cli",
            "weft.examples.tubes",
            "weft.examples",
            "weft.bench.bugs",
            "weft.bench.released",
            "weft.bench");

    /** The hub throws these, and users catch them. */
    private static final Set<String> FOR_ALL = Set.of("TaskletExit", "DeadlockException");

    /** Each starts the engine behind its package, and so may use the rest of its own module. */
    private static final Set<String> FACADES = Set.of(
            "Fetcher.java",
            "FetcherBuilder.java",
            "Crawler.java",
            "CrawlerBuilder.java",
            "CrawlDatabase.java",
            "FetchJob.java",
            "FetchJobBuilder.java",
            "WarcArchive.java",
            "BodyFolder.java");

    private static final int MOST_FILES = 22;
    private static final Pattern OPTION_IN_TEXT =
            Pattern.compile("\"([^\"\\n]*[ (])?--(?!add-opens|enable-native)[a-z]{2}");
    private static final Pattern EXPORT = Pattern.compile("exports ([\\w.]+);");
    private static final Pattern IMPORT =
            Pattern.compile("(?m)^import (?:static )?(weft(?:\\.[a-z][a-z0-9]*)*)\\.(\\w+)");

    @ParameterizedTest
    @ValueSource(strings = {"net-core", "sim", "http/client", "http/bulk", "http/crawl", "http/cli", "examples", "it"})
    void importsPointOneWay(String module) throws IOException {
        Path root = Path.of("..", module, "src/main/java");
        try (Stream<Path> files = Files.walk(root.resolve("weft"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String own = root.relativize(file.getParent()).toString().replace('/', '.');
                boolean facade = FACADES.contains(file.getFileName().toString());
                assertThat(IMPORT.matcher(Files.readString(file))
                                .results()
                                .filter(used -> !FOR_ALL.contains(used.group(2)))
                                .map(used -> used.group(1))
                                .filter(used -> !(facade && used.startsWith(own + "."))))
                        .as("%s", file)
                        .isSubsetOf(LAYERS.subList(0, LAYERS.indexOf(own) + 1));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sim", "http/client", "http/bulk", "http/crawl", "http/cli"})
    void eachPackageSaysItsJobAndIsSmall(String module) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("..", module, "src/main/java/weft"))) {
            files.filter(Files::isRegularFile)
                    .collect(Collectors.groupingBy(Path::getParent))
                    .forEach((folder, members) -> assertThat(members)
                            .contains(folder.resolve("package-info.java"))
                            .hasSizeLessThanOrEqualTo(MOST_FILES));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"net-core", "sim", "http/client", "http/bulk", "http/crawl"})
    void libraryNeverNamesTheCommandsOptions(String module) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("..", module, "src/main/java/weft"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(OPTION_IN_TEXT
                                .matcher(Files.readString(file))
                                .results()
                                .map(MatchResult::group))
                        .as("%s", file)
                        .isEmpty();
            }
        }
    }

    @Test
    void commandImportsOnlyWhatIsExported() throws IOException {
        Set<String> allowed = new HashSet<>(Set.of("weft.cli", "weft.cli.curl", "weft.cli.launch", "weft.cli.report"));
        for (String library : List.of("net-core", "http/client", "http/bulk", "http/crawl")) {
            EXPORT.matcher(Files.readString(Path.of("..", library, "src/main/java/module-info.java")))
                    .results()
                    .forEach(exported -> allowed.add(exported.group(1)));
        }
        try (Stream<Path> files = Files.walk(Path.of("../http/cli/src/main/java/weft/cli"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(IMPORT.matcher(Files.readString(file)).results().map(used -> used.group(1)))
                        .as("%s", file)
                        .isSubsetOf(allowed);
            }
        }
    }
}

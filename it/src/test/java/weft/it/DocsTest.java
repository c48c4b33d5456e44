package weft.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every Java snippet in the docs is a whole program that compiles without a warning, or quotes a file of the build. */
class DocsTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern SNIPPET = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
    private static final Pattern QUOTATION = Pattern.compile("// (\\S+\\.java)\n(.*)", Pattern.DOTALL);
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]+)");

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md")
                                    .map(ROOT::resolve),
                            docs.filter(page -> page.toString().endsWith(".md")))
                    .toList();
        }
    }

    private static List<String> find(Pattern pattern, Path page) throws IOException {
        return pattern.matcher(Files.readString(page))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void snippetsCompileAndLinksLeadSomewhere(Path page, @TempDir Path folder) throws IOException {
        for (String snippet : find(SNIPPET, page)) {
            Matcher quotation = QUOTATION.matcher(snippet);
            if (quotation.matches()) {
                assertThat(ROOT.resolve(quotation.group(1)))
                        .content(UTF_8)
                        .containsIgnoringWhitespaces(quotation.group(2));
                continue;
            }
            Path source = Files.writeString(folder.resolve("Snippet.java"), snippet);
            ByteArrayOutputStream messages = new ByteArrayOutputStream();
            ToolProvider.getSystemJavaCompiler()
                    .run(
                            null,
                            messages,
                            messages,
                            "-proc:none",
                            "-cp",
                            System.getProperty("java.class.path"),
                            source.toString());
            assertThat(messages.toString(UTF_8)).as(snippet).isEmpty();
        }
        for (String link : find(LINK, page)) {
            assertThat(page.resolveSibling(link)).exists();
        }
    }

    @Test
    void readmesProgramFetchesItsArgumentsAtOnce(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(
                folder.resolve("Fetch.java"),
                find(SNIPPET, ROOT.resolve("README.md")).getFirst());
        try (Site site = new Site()) {
            List<String> urls = site.crowd(5);
            Program program = Program.run(Program.command(source.toString(), urls.toArray(String[]::new)), new byte[0]);
            assertThat(program.lines())
                    .containsExactlyInAnyOrderElementsOf(urls.stream()
                            .map(url -> Site.bodyOf(url).length() + " bytes from " + url)
                            .toList());
        }
    }
}

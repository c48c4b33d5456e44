package weft.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.time.Instant;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weft.crawl.Page;
import weft.crawl.TextOption;
import weft.store.JsonLines;

/** Measures what {@code export --main} keeps and loses, on pages from elsewhere. */
@Command(
        name = "text",
        description = "How well export --main finds articles, and whether it loses a manual's code or tables.")
final class TextBenchmark implements Callable<Integer> {
    private static final Pattern WORD = Pattern.compile("(?U)\\w+");
    private static final int SHINGLE = 4;

    @Option(names = "--articles", description = "A clone of the article extraction benchmark.")
    List<Path> articles = List.of();

    @Option(names = "--manual", description = "A folder of HTML.")
    List<Path> manuals = List.of();

    @Override
    public Integer call() throws IOException {
        for (Path folder : articles) {
            IO.println("F1 of the whole page: %.3f".formatted(f1(folder)));
            IO.println("F1 with --main: %.3f".formatted(f1(folder, TextOption.MAIN)));
        }
        for (Path folder : manuals) {
            countLosses(folder);
        }
        return 0;
    }

    /** Precision and recall are each averaged over the pages, as that benchmark does. */
    private static double f1(Path folder, TextOption... options) throws IOException {
        DoubleSummaryStatistics precision = new DoubleSummaryStatistics();
        DoubleSummaryStatistics recall = new DoubleSummaryStatistics();
        for (Map.Entry<String, String> article :
                articlesIn(folder.resolve("ground-truth.json")).entrySet()) {
            try (InputStream html = new GZIPInputStream(
                    Files.newInputStream(folder.resolve("html/" + article.getKey() + ".html.gz")))) {
                Multiset<List<String>> found = shinglesOf(textOf(html.readAllBytes(), options));
                Multiset<List<String>> wanted = shinglesOf(article.getValue());
                double shared = Multisets.intersection(found, wanted).size();
                precision.accept(shared / Math.max(1, found.size()));
                recall.accept(shared / Math.max(1, wanted.size()));
            }
        }
        return 2 / (1 / precision.getAverage() + 1 / recall.getAverage());
    }

    /** DocBook lays its navigation out in tables, which are meant to go. */
    private static void countLosses(Path folder) throws IOException {
        int all = 0;
        int lost = 0;
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".html")).toList()) {
                String kept = withoutSpace(textOf(Files.readAllBytes(file), TextOption.MAIN));
                for (Element block : Jsoup.parse(file).select("pre, table:not(.navheader *, .navfooter *)")) {
                    all++;
                    lost += kept.contains(withoutSpace(block.text())) ? 0 : 1;
                }
            }
        }
        IO.println("%s: %,d of %,d code blocks and tables lost".formatted(folder, lost, all));
    }

    private static Map<String, String> articlesIn(Path truth) throws IOException {
        Map<String, String> texts = new TreeMap<>();
        try (JsonParser json = JsonLines.FACTORY.createParser(truth.toFile())) {
            while (json.nextToken() != null) {
                if (json.hasToken(JsonToken.VALUE_STRING) && json.currentName().equals("articleBody")) {
                    texts.put(json.getParsingContext().getParent().getCurrentName(), json.getText());
                }
            }
        }
        return texts;
    }

    private static String textOf(byte[] html, TextOption... options) {
        return new Page(
                        "http://localhost/",
                        200,
                        "",
                        "",
                        html,
                        "text/html; charset=utf-8",
                        UTF_8,
                        0,
                        Instant.EPOCH,
                        null)
                .extract(options);
    }

    private static Multiset<List<String>> shinglesOf(String text) {
        return WORD.matcher(text)
                .results()
                .map(MatchResult::group)
                .gather(Gatherers.windowSliding(SHINGLE))
                .collect(Collectors.toCollection(HashMultiset::create));
    }

    /** Also without the marks of an index or a power, which the text spells in its own way. */
    private static String withoutSpace(String text) {
        return Normalizer.normalize(text.replaceAll("[\\s\u00A0\u00AD\u200B¶]+", ""), Normalizer.Form.NFKC)
                .replaceAll("[\\^_()−-]", "");
    }
}

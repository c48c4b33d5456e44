package weft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weft.cli.report.Failure;
import weft.lists.UrlList;

/** The options that say what to fetch. */
final class ListOptions {
    @Parameters(paramLabel = "URL", description = "URLs to fetch. One without a scheme means https.")
    List<String> urls = new ArrayList<>();

    @Option(
            names = {"-i", "--input"},
            paramLabel = "FILE",
            description = "A plain list, CSV or TSV, or - for standard input.")
    @Nullable
    Path input;

    @Option(
            names = "--url-column",
            paramLabel = "COLUMN",
            description = "The URLs' column, by name or from 1 (found by content).")
    @Nullable
    String urlColumn;

    @Option(
            names = "--header-line",
            paramLabel = "N",
            converter = Values.Count.class,
            description = "The header's line, or 0 for none (found by content).")
    @Nullable
    Integer headerLine;

    @Option(names = "--plain", description = "Take each line whole, as one URL.")
    boolean plain;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            converter = Values.Encoding.class,
            description = "The list's encoding (UTF-8, or what a BOM says).")
    Charset encoding = UTF_8;

    UrlList list() {
        if (urls.isEmpty() && input == null) {
            throw Failure.badInput("nothing to fetch. Give some URLs, or a list with -i FILE");
        }
        UrlList list = source().startingWith(urls).encoding(encoding);
        Optional.ofNullable(urlColumn).ifPresent(list::urlColumn);
        Optional.ofNullable(headerLine).ifPresent(list::headerLine);
        return plain ? list.plain() : list;
    }

    private UrlList source() {
        if (input == null) {
            return UrlList.of(List.of());
        }
        return input.toString().equals("-") ? UrlList.of(System.in, "the standard input") : UrlList.of(input);
    }
}

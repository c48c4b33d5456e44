package weft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import weft.cli.report.Failure;
import weft.lists.Template;
import weft.lists.UrlList;

/** The options that name a list, and say how to read it. */
final class ListOptions {

    @Option(
            names = {"-i", "--input"},
            paramLabel = "FILE",
            description = "A plain list, CSV, TSV, JSON Lines or .xlsx, or - for standard input.")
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

    @Option(names = "--sheet", paramLabel = "NAME", description = "The workbook's sheet (the only one with URLs).")
    @Nullable
    String sheet;

    @Option(names = "--plain", description = "Take each line whole, as one URL.")
    boolean plain;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            converter = Values.Encoding.class,
            description = "The list's encoding (UTF-8, or what a BOM says).")
    Charset encoding = UTF_8;

    /**
     * @param urls the arguments, which come before the list's rows or are a template for them
     * @param bodyColumns those that the request's body uses
     */
    UrlList list(List<String> urls, List<String> bodyColumns) {
        if (urls.isEmpty() && input == null) {
            throw Failure.badInput("nothing to fetch. Give some URLs, or a list with -i FILE");
        }
        if (String.valueOf(input).matches("(?i)(https?|s?ftp):/.*")) {
            throw Failure.badInput("-i takes a file. For a list on the web, fetch it first, with --dir");
        }
        urls.forEach(ListOptions::refuseFile);
        UrlList list = source().encoding(encoding);
        boolean hasPlaceholders = !bodyColumns.isEmpty()
                || urls.stream().anyMatch(url -> !new Template(url).names().isEmpty());
        if (input == null || urls.isEmpty() || !hasPlaceholders) {
            list.startingWith(urls);
        } else if (urls.size() == 1 && urlColumn == null) {
            list.urlsFrom(new Template(urls.getFirst()), bodyColumns);
        } else {
            throw Failure.badInput("with {column}, give one URL for all rows, or else take the URLs from the list");
        }
        Optional.ofNullable(sheet).ifPresent(list::sheet);
        Optional.ofNullable(urlColumn).ifPresent(list::urlColumn);
        Optional.ofNullable(headerLine).ifPresent(list::headerLine);
        return plain ? list.plain() : list;
    }

    boolean readsStandardInput() {
        return String.valueOf(input).equals("-");
    }

    /** A name such as urls.txt could be a host's too, but seldom is meant as one. */
    static void refuseFile(String argument) {
        if (!argument.contains("://") && new File(argument).isFile()) {
            throw Failure.badInput(argument + " is a file. For the URLs in it, use -i " + argument
                    + ". For a site of that name, write https:// before it");
        }
    }

    private UrlList source() {
        if (input == null) {
            return UrlList.of(List.of());
        }
        return readsStandardInput() ? UrlList.of(System.in, "the standard input") : UrlList.of(input);
    }
}

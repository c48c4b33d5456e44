package weft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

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

    /** A pipe's contents, where they have to be read twice. */
    private @Nullable FileChannel copy;

    void check() {
        if (urls.isEmpty() && input == null) {
            throw Failure.badInput("nothing to fetch. Give some URLs, or a list with -i FILE");
        }
        if (plain && urlColumn != null) {
            throw Failure.badInput("--plain and --url-column contradict each other");
        }
    }

    boolean isFile() {
        return input != null && !isStandardInput() && Files.isRegularFile(input);
    }

    boolean isPipe() {
        return input != null && (isStandardInput() || (Files.exists(input) && !isFile() && !Files.isDirectory(input)));
    }

    /** A pass over the rows that are known before the run: all but a pipe's. */
    Iterator<Row> foreseeableRows() throws InterruptedException {
        return isPipe() ? urls.stream().map(url -> new Row(0, url, List.of())).iterator() : rows();
    }

    /** Reads a pipe to its end, into a file without a name, so that one pass can follow another. */
    void makeRepeatable() {
        if (!isPipe()) {
            return;
        }
        try (InputStream pipe = bytes()) {
            copy = FileChannel.open(Files.createTempFile("weft-list", null), READ, WRITE, DELETE_ON_CLOSE);
            pipe.transferTo(Channels.newOutputStream(copy));
        } catch (IOException e) {
            throw Failure.cannotRead(name(), e);
        }
    }

    /** Starts a pass. The file stays open until the command ends. */
    Rows rows() throws InterruptedException {
        try {
            Lines lines = new Lines(bytes(), name(), encoding);
            return new Rows(
                    urls,
                    lines,
                    new Sniffer(plain, urlColumn, headerLine == null ? OptionalInt.empty() : OptionalInt.of(headerLine))
                            .sniff(lines));
        } catch (IOException e) {
            throw Failure.cannotRead(name(), e);
        }
    }

    private InputStream bytes() throws IOException {
        if (copy != null) {
            return Channels.newInputStream(copy.position(0));
        }
        if (input == null) {
            return InputStream.nullInputStream();
        }
        return isStandardInput() ? System.in : new FileInputStream(input.toFile());
    }

    private boolean isStandardInput() {
        return String.valueOf(input).equals("-");
    }

    private String name() {
        return isStandardInput() ? "the standard input" : String.valueOf(input);
    }
}

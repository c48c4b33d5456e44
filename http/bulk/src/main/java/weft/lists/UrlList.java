package weft.lists;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;
import weft.http.advice.Explanation;
import weft.http.advice.Setting;

/**
 * A list of URLs as people save one: a URL to a line, a CSV or TSV table, or JSON Lines, each perhaps gzipped; or an .xlsx workbook. Its layout is found from its content, as far as
 * the methods here do not say.
 *
 * {@snippet :
 * try (Rows rows = UrlList.of(Path.of("products.csv")).rows()) {
 *     rows.forEach(row -> IO.println(row.url() + " " + row.columns().get("sku")));
 * }
 * }
 */
public final class UrlList implements AutoCloseable {
    private final String name;
    private final @Nullable Path path;
    private final @Nullable InputStream stream;
    private List<String> firstUrls = List.of();
    private @Nullable String urlColumn;
    private OptionalInt headerLine = OptionalInt.empty();
    private boolean plain;
    private @Nullable String sheet;
    private @Nullable Template urls;
    private List<String> neededColumns = List.of();
    private Charset encoding = UTF_8;
    private boolean pipeWasRead;

    /** A pipe's contents, where they have to be read twice. */
    private @Nullable Scratch copy;

    private @Nullable SheetTable sheetAsTable;

    private UrlList(String name, @Nullable Path path, @Nullable InputStream stream) {
        this.name = name;
        this.path = path;
        this.stream = stream;
    }

    public static UrlList of(Path file) {
        return new UrlList(file.toString(), file, null);
    }

    /** The stream is never closed. Messages call it by that name. */
    public static UrlList of(InputStream stream, String name) {
        return new UrlList(name, null, Objects.requireNonNull(stream));
    }

    public static UrlList of(List<String> urls) {
        return new UrlList("the list", null, null).startingWith(urls);
    }

    /** Puts these rows before the list's own. */
    public UrlList startingWith(List<String> urls) {
        firstUrls = List.copyOf(urls);
        return this;
    }

    /** The URLs' column, by its name or by its number from 1. */
    public UrlList urlColumn(String nameOrNumber) {
        urlColumn = Objects.requireNonNull(nameOrNumber);
        return this;
    }

    /** The header's line, from 1; or 0 if there is none. */
    public UrlList headerLine(int line) {
        if (line < 0) {
            throw new IllegalArgumentException("headerLine must be at least 0, but is " + line);
        }
        headerLine = OptionalInt.of(line);
        return this;
    }

    /** A workbook's sheet, by its name: the only one that has URLs. */
    public UrlList sheet(String sheetName) {
        sheet = Objects.requireNonNull(sheetName);
        return this;
    }

    /**
     * Makes each row's URL from its cells, as in {@code https://example.com/users/{id}}. Each is escaped, unless it starts the
     * URL. The list then needs no column of URLs, and its header is the first line that has all the names.
     *
     * @param alsoUsed the columns that the rest of the request uses
     */
    public UrlList urlsFrom(Template template, List<String> alsoUsed) {
        urls = Objects.requireNonNull(template);
        neededColumns = Stream.concat(template.names().stream(), alsoUsed.stream())
                .distinct()
                .toList();
        return this;
    }

    /** Takes each line whole, as one URL. */
    public UrlList plain() {
        plain = true;
        return this;
    }

    /** For a list without a byte order mark: UTF-8. */
    public UrlList encoding(Charset charset) {
        encoding = Objects.requireNonNull(charset);
        return this;
    }

    /** Where it is, if it has a path. */
    public Optional<Path> path() {
        return Optional.ofNullable(path);
    }

    /** Whether it comes from a stream, a named pipe or a device, and so can be read only once. */
    public boolean isPipe() {
        return stream != null
                || (path != null && Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path));
    }

    /** Reads a pipe to its end, into a temporary file that lasts until {@link #close}, so that one pass can follow another. */
    public void makeRepeatable() {
        if (!isPipe() || copy != null) {
            return;
        }
        try (InputStream pipe = bytes()) {
            copy = new Scratch();
            pipe.transferTo(copy.output());
        } catch (IOException e) {
            throw new ListException(name, e);
        }
    }

    /**
     * Starts a pass. It blocks while it reads the first lines.
     *
     * @throws ListException if the list cannot be read, or its layout is ambiguous
     */
    public Rows rows() throws InterruptedException {
        if (plain && urlColumn != null) {
            throw new ListException(
                    Explanation.of(Setting.of("plain"), " and ", Setting.of("urlColumn"), " contradict each other"));
        }
        try {
            return sheetAsTable != null ? read(sheetAsTable.input(), name, FileKind.ZIP) : unpack(bytes(), false);
        } catch (IOException e) {
            throw new ListException(name, e);
        }
    }

    /** A pass over the rows that are known before any is fetched: all but a pipe's. */
    public Rows foreseeableRows() throws InterruptedException {
        return isPipe() ? of(firstUrls).rows() : rows();
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(copy, sheetAsTable);
    }

    private Rows unpack(InputStream source, boolean unzipped) throws IOException, InterruptedException {
        PushbackInputStream bytes = new PushbackInputStream(source, FileKind.TELLING_BYTES);
        try {
            byte[] start = new byte[FileKind.TELLING_BYTES];
            int count = bytes.readNBytes(start, 0, FileKind.MAGIC_BYTES);
            if (count == FileKind.MAGIC_BYTES) { // A pipe may pause, so no more is read than has come.
                count += bytes.readNBytes(start, count, Math.min(bytes.available(), start.length - count));
            }
            bytes.unread(start, 0, count);
            FileKind kind = FileKind.of(Arrays.copyOf(start, count), name);
            if (kind == FileKind.GZIP && !unzipped) {
                return unpack(new BufferedInputStream(new GZIPInputStream(bytes)), true);
            }
            if (kind == FileKind.ZIP) {
                sheetAsTable = Workbook.toTable(
                        bytes, name, new Workbook.Wanted(sheet, urlColumn, neededColumns, urls == null));
                bytes.close();
                return read(sheetAsTable.input(), name, kind);
            }
            return read(bytes, name, kind);
        } catch (Throwable refused) {
            bytes.close();
            throw refused;
        }
    }

    private Rows read(InputStream bytes, String innerName, FileKind kind) throws IOException, InterruptedException {
        boolean json = kind == FileKind.JSON_LINES && !plain;
        Lines lines = new Lines(
                bytes,
                innerName,
                kind == FileKind.ZIP ? UTF_8 : encoding,
                json ? JsonRows.LONGEST_LINE : Lines.LONGEST);
        return new Rows(
                firstUrls,
                lines,
                json
                        ? JsonRows.of(lines, urlColumn, urls == null)
                        : new TextRows(layoutOf(lines, kind == FileKind.ZIP)),
                urls,
                sheetAsTable == null ? Map.of() : sheetAsTable.roundedCells());
    }

    private Layout layoutOf(Lines lines, boolean isSheet) throws InterruptedException {
        if (urls != null) {
            String separators = plain ? "\0" : "\t,;|";
            return TemplateTable.layoutOf(lines, neededColumns, headerLine, isSheet ? "," : separators);
        }
        Sniffer sniffer = new Sniffer(plain, urlColumn, headerLine);
        return isSheet ? sniffer.sniffSheet(lines) : sniffer.sniff(lines);
    }

    private InputStream bytes() throws IOException {
        if (copy != null) {
            return copy.input();
        }
        if (isPipe() && pipeWasRead) {
            throw new IllegalStateException(name + " can be read only once. Call makeRepeatable first");
        }
        pipeWasRead = true;
        if (stream != null) {
            return CloseShieldInputStream.wrap(stream);
        }
        return path == null ? InputStream.nullInputStream() : new FileInputStream(path.toFile());
    }
}

package weft.lists;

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
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A list of URLs as people save one: a URL to a line, or a CSV or TSV table. Its layout is found from its content, as far as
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
    private Charset encoding = UTF_8;
    private boolean pipeWasRead;

    /** A pipe's contents, where they have to be read twice. */
    private @Nullable FileChannel copy;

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
            copy = FileChannel.open(Files.createTempFile("weft-list", null), READ, WRITE, DELETE_ON_CLOSE);
            pipe.transferTo(Channels.newOutputStream(copy));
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
            throw new ListException("plain() and urlColumn() contradict each other");
        }
        try {
            return read(bytes());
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
        IOUtils.closeQuietly(copy);
    }

    private Rows read(InputStream bytes) throws IOException, InterruptedException {
        try {
            Lines lines = new Lines(bytes, name, encoding);
            return new Rows(firstUrls, lines, new Sniffer(plain, urlColumn, headerLine).sniff(lines));
        } catch (Throwable refused) {
            bytes.close();
            throw refused;
        }
    }

    private InputStream bytes() throws IOException {
        if (copy != null) {
            return CloseShieldInputStream.wrap(Channels.newInputStream(copy.position(0)));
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

package weft.store.files;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.store.io.Disk;
import weft.store.io.IoErrors;

/** A body on its way to the disk. A small one stays in memory, and a large one goes to a partial file, block by block. */
public final class Spool extends OutputStream {
    private static final int BLOCK = 256 * 1024;

    /** Names a file that is to stay if the body breaks off; or gives null for an ordinary one. */
    interface LastingFile {
        @Nullable
        Path begin() throws IOException;
    }

    private final PartialFiles partials;
    private final LastingFile lastingFile;
    private final ByteArrayOutputStream block = new ByteArrayOutputStream(0);
    private @Nullable Path path;
    private @Nullable OutputStream file;
    private long size;
    private boolean lasting;

    /** So much is in the file already, and is passed over when it comes again. */
    private long stored;

    public Spool(PartialFiles partials) {
        this(partials, () -> null);
    }

    Spool(PartialFiles partials, LastingFile lastingFile) {
        this.partials = partials;
        this.lastingFile = lastingFile;
    }

    /** Blocks. For a body whose start is in that file. */
    static Spool appendingTo(Path start, PartialFiles partials) {
        Spool spool = new Spool(partials, () -> start);
        spool.stored = start.toFile().length();
        return spool;
    }

    /** How much of the body's start it had before. */
    public long stored() {
        return stored;
    }

    /** Whether none of it has gone to a file yet. */
    public boolean isInMemory() {
        return file == null;
    }

    public long size() {
        return size;
    }

    @Override
    public void write(int value) throws FetchException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws FetchException {
        int known = Math.clamp(stored - size, 0, length);
        block.write(bytes, offset + known, length - known);
        size += length;
        if (block.size() >= BLOCK) {
            try {
                Disk.work(this::drain);
            } catch (IOException e) {
                throw cannotStore(e);
            }
        }
    }

    static FetchException cannotStore(IOException cause) {
        return new FetchException(FetchException.Code.WRITE, "Cannot store the body: " + IoErrors.reason(cause), cause);
    }

    /** Blocks. The file is deleted at {@link #close}, unless it has been moved. */
    Path toFile() throws IOException {
        drain();
        Objects.requireNonNull(file).close();
        return Objects.requireNonNull(path);
    }

    /** Blocks. */
    public InputStream read() throws IOException {
        return file == null ? new ByteArrayInputStream(block.toByteArray()) : new FileInputStream(toFile().toFile());
    }

    /** Blocks. */
    void delete() {
        IOUtils.closeQuietly(file);
        if (path != null) {
            FileUtils.deleteQuietly(path.toFile());
            path = null;
        }
    }

    @Override
    public void close() {
        if (path != null) {
            Disk.work(() -> {
                if (lasting) {
                    IOUtils.closeQuietly(file);
                } else {
                    delete();
                }
            });
        }
    }

    private void drain() throws IOException {
        if (file == null) {
            Path named = lastingFile.begin();
            lasting = named != null;
            path = named != null ? named : partials.next();
            file = Files.newOutputStream(
                    path,
                    lasting ? StandardOpenOption.CREATE : StandardOpenOption.CREATE_NEW,
                    StandardOpenOption.APPEND,
                    LinkOption.NOFOLLOW_LINKS);
        }
        block.writeTo(file);
        block.reset();
    }
}

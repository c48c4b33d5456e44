package weft.http.body;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import weft.Weft;

/** A body that is read from a file each time that it is sent. A tasklet reads on a pool, since file I/O would stall its hub. */
public final class FileContent implements Content {
    private static final int BLOCK = 256 * 1024;

    private final Path file;
    private volatile boolean spent;

    public FileContent(Path file) {
        this.file = Objects.requireNonNull(file);
    }

    /** A pipe has no size, and the files of /proc claim to be empty. */
    @Override
    public long length() throws IOException {
        return Weft.offload(() -> {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            if (attributes.isDirectory()) {
                throw new FileSystemException(file.toString(), null, "is a folder");
            }
            return attributes.isRegularFile() && (attributes.size() > 0 || isEmpty())
                    ? attributes.size()
                    : UNKNOWN_LENGTH;
        });
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        spent = !Weft.offload(() -> Files.isRegularFile(file));
        byte[] block = new byte[BLOCK];
        try (OffloadedFile in = OffloadedFile.open(file, StandardOpenOption.READ)) {
            for (int count = in.read(block); count >= 0; count = in.read(block)) {
                out.write(block, 0, count);
                out.flush();
            }
        }
    }

    @Override
    public boolean isSpent() {
        return spent;
    }

    private boolean isEmpty() throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return in.read() < 0;
        }
    }
}

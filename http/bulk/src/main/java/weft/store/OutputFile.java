package weft.store;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file that only grows, by whole pieces. It may be a pipe or a device too. */
public final class OutputFile implements AutoCloseable {
    /** Writes one piece. */
    public interface Piece {
        void writeTo(OutputStream out) throws IOException;
    }

    private final FileOutputStream out;
    private final Object name;
    private final boolean regular;

    private OutputFile(FileOutputStream out, Object name, boolean regular) {
        this.out = out;
        this.name = name;
        this.regular = regular;
    }

    public static OutputFile standardOutput() {
        return new OutputFile(new FileOutputStream(FileDescriptor.out), "the standard output", false);
    }

    /** Opens the file, and changes nothing in it. */
    public static OutputFile open(Path path) {
        try {
            return new OutputFile(new FileOutputStream(path.toFile(), true), path, Files.isRegularFile(path));
        } catch (IOException e) {
            throw StoreException.cannotWrite(path, e);
        }
    }

    public void truncate(long size) {
        try {
            if (regular) {
                out.getChannel().truncate(size);
            }
        } catch (IOException e) {
            throw StoreException.cannotWrite(name, e);
        }
    }

    /** If the disk fills up, the file is left as it was. */
    public void append(Piece piece) {
        long before = -1;
        try {
            before = regular ? out.getChannel().size() : -1;
            piece.writeTo(out);
        } catch (IOException e) {
            if (before >= 0) {
                truncate(before);
            }
            throw !regular && isPipe()
                    ? new StoreException(StoreException.Reason.CLOSED_PIPE, "the reader of " + name + " has gone")
                    : StoreException.cannotWrite(name, e);
        }
    }

    @Override
    public void close() {
        try {
            out.close();
        } catch (IOException e) {
            throw StoreException.cannotWrite(name, e);
        }
    }

    /** The message of a broken pipe depends on the locale, but a pipe never has a position. */
    private boolean isPipe() {
        try {
            return out.getChannel().position() < 0;
        } catch (IOException _) {
            return true;
        }
    }

    /** Throws a {@link StoreException} if the two are one file, and says that it is both of those {@code roles}. */
    @SuppressWarnings("exports") // JSpecify is optional for users.
    public static void refuseIfSame(@Nullable Path one, @Nullable Path other, String roles) {
        if (one != null && other != null && isSame(one, other)) {
            throw StoreException.refused(other + " is both " + roles);
        }
    }

    private static boolean isSame(Path one, Path other) {
        if (!Files.exists(one) || !Files.exists(other)) {
            return one.toAbsolutePath()
                    .normalize()
                    .equals(other.toAbsolutePath().normalize());
        }
        try {
            return Files.isRegularFile(one) && Files.isSameFile(one, other);
        } catch (IOException e) {
            throw StoreException.cannotRead(one, e);
        }
    }
}

package weft.http.body;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.Weft;

/** An open file whose reads and writes are done on a pool if the caller is a tasklet. A kill never leaves it open. */
public final class OffloadedFile implements Closeable {
    private @Nullable FileChannel channel;
    private boolean closed;

    private OffloadedFile() {}

    public static OffloadedFile open(Path path, OpenOption... options) throws IOException {
        OffloadedFile file = new OffloadedFile();
        try {
            Weft.offload(() -> file.adopt(FileChannel.open(path, options)));
            return file;
        } catch (Throwable failedOrKilled) {
            file.close();
            throw failedOrKilled;
        }
    }

    public int read(byte[] block) throws IOException {
        return Weft.offload(() -> channel().read(ByteBuffer.wrap(block)));
    }

    public void write(byte[] block, int length) throws IOException {
        Weft.offload(() -> Channels.newOutputStream(channel()).write(block, 0, length));
    }

    public void clear() throws IOException {
        Weft.offload(() -> channel().truncate(0));
    }

    /** Waits until what has been written is on the disk. */
    public void force() throws IOException {
        Weft.offload(() -> channel().force(false));
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        if (channel != null) {
            channel.close();
        }
    }

    /** A killed tasklet does not wait for the pool, so the file may open after it has been closed. */
    private synchronized void adopt(FileChannel opened) throws IOException {
        channel = opened;
        if (closed) {
            opened.close();
        }
    }

    private synchronized FileChannel channel() {
        return Objects.requireNonNull(channel);
    }
}

package weft.store.io;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Map;
import weft.http.memory.RecentlyUsed;

/** Reads short pieces of a file that does not change. Neighbours share one trip to the pool. For one thread, or one hub. */
public final class BlockCache implements Closeable {
    private static final int BLOCK = 32 * 1024;
    private static final int MOST_BLOCKS = 64;

    private final FileChannel file;
    private final Map<Long, ByteBuffer> blocks = new RecentlyUsed<>(MOST_BLOCKS);

    /** It opens the file on the calling thread. */
    public BlockCache(Path path) throws IOException {
        this.file = FileChannel.open(path);
    }

    public byte[] read(long start, int length) throws IOException {
        byte[] piece = new byte[length];
        for (int done = 0, count; done < length; done += count) {
            int offset = (int) ((start + done) % BLOCK);
            ByteBuffer block = blockAt(start + done - offset);
            count = Math.min(length - done, block.limit() - offset);
            if (count <= 0) {
                throw new EOFException("The file has been cut short");
            }
            block.get(offset, piece, done, count);
        }
        return piece;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private ByteBuffer blockAt(long start) throws IOException {
        ByteBuffer block = blocks.get(start);
        if (block == null) {
            block = Disk.work(() -> load(start));
            blocks.put(start, block);
        }
        return block;
    }

    private ByteBuffer load(long start) throws IOException {
        ByteBuffer block = ByteBuffer.allocate(BLOCK);
        int count = 0;
        while (block.hasRemaining() && count >= 0) {
            count = file.read(block, start + block.position());
        }
        return block.flip();
    }
}

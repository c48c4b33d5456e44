package weft.store.io;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/**
 * An array that grows, with an entry for each row of a list. Once it is large it lies in a mapped temporary file, so the heap stays
 * flat. The file has no name, and goes when the array is collected. Not thread-safe.
 */
public final class LongArray {
    private static final int MOST_ON_HEAP = 1 << 16;

    private MemorySegment entries = MemorySegment.ofArray(new long[64]);

    /** Zero where nothing has been set. */
    public long get(long index) {
        return index < capacity() ? entries.getAtIndex(ValueLayout.JAVA_LONG, index) : 0;
    }

    public void set(long index, long value) {
        if (index >= capacity()) {
            entries = allocate(2 * Long.highestOneBit(index)).copyFrom(entries);
        }
        entries.setAtIndex(ValueLayout.JAVA_LONG, index, value);
    }

    private long capacity() {
        return entries.byteSize() / Long.BYTES;
    }

    private static MemorySegment allocate(long count) {
        if (count <= MOST_ON_HEAP) {
            return MemorySegment.ofArray(new long[(int) count]);
        }
        try (FileChannel file =
                FileChannel.open(Files.createTempFile("weft-index", null), READ, WRITE, DELETE_ON_CLOSE)) {
            // Written out, since a full disk would otherwise show only as a crash at some later access.
            ByteBuffer zeros = ByteBuffer.allocate(MOST_ON_HEAP * Long.BYTES);
            while (file.position() < count * Long.BYTES) {
                file.write(zeros.clear());
            }
            return file.map(FileChannel.MapMode.READ_WRITE, 0, count * Long.BYTES, Arena.ofAuto());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

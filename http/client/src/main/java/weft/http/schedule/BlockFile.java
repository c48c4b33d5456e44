package weft.http.schedule;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A temporary file of blocks that are each read once. Their space is then used again. Thread-safe. */
final class BlockFile implements AutoCloseable {
    record Block(long start, int length) {}

    /** The starts of the free places, by their size. */
    private final Map<Long, ArrayDeque<Long>> free = new HashMap<>();

    private @Nullable FileChannel file;
    private long size;

    synchronized Block write(byte[] bytes) throws IOException {
        if (file == null) { // It has no name once it is open, so that no way of ending leaves it behind.
            file = FileChannel.open(Files.createTempFile("weft-backlog", null), READ, WRITE, DELETE_ON_CLOSE);
        }
        Block block = new Block(allocate(placeFor(bytes.length)), bytes.length);
        Channels.newOutputStream(file.position(block.start)).write(bytes);
        return block;
    }

    synchronized byte[] take(Block block) throws IOException {
        byte[] bytes = Channels.newInputStream(Objects.requireNonNull(file).position(block.start))
                .readNBytes(block.length);
        free.computeIfAbsent(placeFor(block.length), _ -> new ArrayDeque<>()).push(block.start);
        return bytes;
    }

    synchronized long size() {
        return size;
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    private long allocate(long place) {
        ArrayDeque<Long> starts = free.get(place);
        if (starts != null && !starts.isEmpty()) {
            return starts.pop();
        }
        size += place;
        return size - place;
    }

    /** A power of two, so that blocks of about the same length can take each other's places. */
    private static long placeFor(int length) {
        return Long.highestOneBit(2L * length - 1);
    }
}

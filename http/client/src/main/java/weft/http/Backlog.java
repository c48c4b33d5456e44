package weft.http;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.Weft;

/**
 * Many queues, whose items go to a temporary file in blocks once there are too many for memory. For one tasklet that adds,
 * and one that removes.
 */
final class Backlog<T extends Serializable> implements AutoCloseable {
    private static final int BLOCK = 32;

    private final int mostInMemory;
    private long size;
    private long sizeOnDisk;
    private @Nullable FileChannel file;

    Backlog(int mostInMemory) {
        this.mostInMemory = mostInMemory;
    }

    Queue newQueue() {
        return new Queue();
    }

    long size() {
        return size;
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    /** The file has no name once it is open, so that no way of ending leaves it behind. */
    private synchronized Extent write(List<T> items) throws IOException {
        if (file == null) {
            file = FileChannel.open(Files.createTempFile("weft-backlog", null), READ, WRITE, DELETE_ON_CLOSE);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(items);
        }
        Extent extent = new Extent(file.size(), bytes.size());
        bytes.writeTo(Channels.newOutputStream(file.position(extent.start)));
        return extent;
    }

    @SuppressWarnings({"unchecked", "BanSerializableRead"}) // Nothing but write() has had the file.
    private synchronized List<T> read(Extent extent) throws IOException {
        byte[] bytes = Channels.newInputStream(Objects.requireNonNull(file).position(extent.start))
                .readNBytes(extent.length);
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return (List<T>) in.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }

    private record Extent(long start, int length) {}

    /** Its items are in {@code front}, then on disk, then in {@code back}. */
    final class Queue {
        private final ArrayDeque<T> front = new ArrayDeque<>(1);
        private final ArrayDeque<Extent> onDisk = new ArrayDeque<>(0);
        private final List<T> back = new ArrayList<>();

        /** A block that is being written counts again when it has been. */
        boolean isEmpty() {
            return front.isEmpty() && onDisk.isEmpty() && back.isEmpty();
        }

        /** May switch. */
        void add(T item) throws IOException {
            size++;
            if (onDisk.isEmpty() && back.isEmpty() && (size - sizeOnDisk <= mostInMemory || front.size() < BLOCK)) {
                front.add(item);
                return;
            }
            back.add(item);
            if (back.size() == BLOCK) {
                List<T> block = List.copyOf(back);
                back.clear();
                onDisk.add(Weft.offload(() -> write(block)));
                sizeOnDisk += BLOCK;
            }
        }

        /** May switch. */
        T remove() throws IOException {
            Extent extent = front.isEmpty() ? onDisk.peek() : null;
            if (extent != null) {
                front.addAll(Weft.offload(() -> read(extent)));
                onDisk.remove();
                sizeOnDisk -= BLOCK;
            } else if (front.isEmpty()) {
                front.addAll(back);
                back.clear();
            }
            size--;
            return front.remove();
        }
    }
}

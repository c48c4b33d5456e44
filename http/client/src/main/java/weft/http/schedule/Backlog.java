package weft.http.schedule;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import weft.Weft;
import weft.http.Weighed;

/**
 * Many queues, whose items go to a temporary file in blocks once there are too many for memory. For one tasklet that adds,
 * and one that removes.
 */
public final class Backlog<T extends Serializable> implements AutoCloseable {
    /** So many bytes of {@link Weighed} items stay in memory. */
    public static final long MOST_WEIGHT = 16 << 20;

    private static final int BLOCK = 32;
    private static final int BLOCK_WEIGHT = 32 * 1024;

    /** Some items on disk. */
    private record Stored(BlockFile.Block block, int count, long weight) {}

    private final int mostInMemory;
    private final BlockFile file = new BlockFile();
    private long size;
    private long weight;
    private long sizeOnDisk;
    private long weightOnDisk;

    public Backlog(int mostInMemory) {
        this.mostInMemory = mostInMemory;
    }

    public static long weightOf(Object item) {
        return item instanceof Weighed weighed ? weighed.weight() : 0;
    }

    public Queue newQueue() {
        return new Queue();
    }

    public long size() {
        return size;
    }

    /** Whether there would be room for one more item, if none were on disk. */
    public boolean fitsInMemory() {
        return size < mostInMemory && weight < MOST_WEIGHT;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private BlockFile.Block write(List<T> items) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(items);
        }
        return file.write(bytes.toByteArray());
    }

    @SuppressWarnings({"unchecked", "BanSerializableRead"}) // Nothing but write() has had the file.
    private List<T> read(BlockFile.Block block) throws IOException {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(file.take(block)))) {
            return (List<T>) in.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }

    /** Its items are in {@code front}, then on disk, then in {@code back}. */
    public final class Queue {
        private final ArrayDeque<T> front = new ArrayDeque<>(1);
        private final ArrayDeque<Stored> onDisk = new ArrayDeque<>(0);
        private final List<T> back = new ArrayList<>();
        private long backWeight;

        /** A block that is being written counts again when it has been. */
        public boolean isEmpty() {
            return front.isEmpty() && onDisk.isEmpty() && back.isEmpty();
        }

        /** May switch. */
        public void add(T item) throws IOException {
            size++;
            weight += weightOf(item);
            boolean room =
                    (size - sizeOnDisk <= mostInMemory || front.size() < BLOCK) && weight - weightOnDisk <= MOST_WEIGHT;
            if (room && onDisk.isEmpty() && back.isEmpty()) {
                front.add(item);
                return;
            }
            back.add(item);
            backWeight += weightOf(item);
            if (back.size() == BLOCK || backWeight >= BLOCK_WEIGHT) {
                storeBack();
            }
        }

        /** May switch. */
        public T remove() throws IOException {
            Stored stored = front.isEmpty() ? onDisk.peek() : null;
            if (stored != null) {
                front.addAll(Weft.offload(() -> read(stored.block)));
                onDisk.remove();
                sizeOnDisk -= stored.count;
                weightOnDisk -= stored.weight;
            } else if (front.isEmpty()) {
                front.addAll(takeBack());
            }
            T item = front.remove();
            size--;
            weight -= weightOf(item);
            return item;
        }

        private void storeBack() throws IOException {
            long itemsWeight = backWeight;
            List<T> items = takeBack();
            onDisk.add(new Stored(Weft.offload(() -> write(items)), items.size(), itemsWeight));
            sizeOnDisk += items.size();
            weightOnDisk += itemsWeight;
        }

        private List<T> takeBack() {
            List<T> items = List.copyOf(back);
            back.clear();
            backWeight = 0;
            return items;
        }
    }
}

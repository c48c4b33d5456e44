package weft.crawl;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import weft.http.memory.MemoryBudget;

/** A crawler's part of the {@link MemoryBudget}. A page reserves for its body first, and then for the reading of it. */
final class PageMemory implements AutoCloseable {
    private static final int FIRST_CHUNK = 8 << 10;
    private static final int LARGEST_CHUNK = 64 << 10;

    private final MemoryBudget.Account bodies = MemoryBudget.heap().newAccount();
    private final MemoryBudget.Account readings = MemoryBudget.heap().newAccount();

    Share newShare() {
        return new Share();
    }

    @Override
    public void close() {
        bodies.close();
        readings.close();
    }

    /** What one visit holds, until its outcome is committed. */
    final class Share implements AutoCloseable {
        private final MemoryBudget.Reservation body = bodies.open();
        private final MemoryBudget.Reservation reading = readings.open();

        /** Small pieces need no copying as the body grows, and fit wherever the heap has room. */
        private final ArrayDeque<byte[]> chunks = new ArrayDeque<>();

        private int length;

        /** Reads a body, and waits for room as that grows. Returns false if it is over the limit. */
        boolean download(InputStream in, int limit) throws IOException {
            boolean whole = false;
            try {
                whole = readUpTo(in, limit);
                return whole;
            } finally {
                if (!whole) {
                    close();
                }
            }
        }

        private boolean readUpTo(InputStream in, int limit) throws IOException {
            while (length <= limit) {
                int size = Math.min(Math.clamp(length, FIRST_CHUNK, LARGEST_CHUNK), limit + 1 - length);
                body.growTo((long) length + size);
                byte[] chunk = new byte[size];
                int count = in.readNBytes(chunk, 0, size);
                chunks.add(chunk);
                length += count;
                if (count < size) {
                    return true;
                }
            }
            return false;
        }

        int bodyLength() {
            return length;
        }

        void reserveForReading(long bytes) {
            reading.growTo(bytes);
        }

        /** Joins what was downloaded. For a moment that takes twice the room, so reserve for the reading first. */
        byte[] takeBody() {
            byte[] whole = new byte[length];
            for (int at = 0; !chunks.isEmpty(); ) {
                byte[] chunk = chunks.remove();
                int count = Math.min(chunk.length, length - at);
                System.arraycopy(chunk, 0, whole, at, count);
                at += count;
            }
            return whole;
        }

        /** Gives back all but what the outcome holds. */
        void keepOnly(long bytes) {
            chunks.clear();
            body.shrinkTo(bytes);
            reading.shrinkTo(bytes - body.size());
        }

        @Override
        public void close() {
            keepOnly(0);
            length = 0;
        }
    }
}

package weft.store.job;

import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import weft.http.ResponseHead;

/** Counts the bytes of bodies that have come, and of those that servers have announced. Thread-safe. */
public final class ByteMeter {
    private final AtomicLong received = new AtomicLong();
    private final AtomicLong outstanding = new AtomicLong();
    private final AtomicLong announced = new AtomicLong();
    private final AtomicLong withLength = new AtomicLong();
    private final AtomicLong withoutLength = new AtomicLong();
    private final AtomicLong open = new AtomicLong();

    public long received() {
        return received.get();
    }

    /** Takes the rows that have not begun to be like the others. Empty unless most servers have announced a length. */
    public OptionalLong leftFor(long unfinishedRows) {
        long known = withLength.get();
        return known <= withoutLength.get()
                ? OptionalLong.empty()
                : OptionalLong.of(
                        outstanding.get() + Math.max(0, unfinishedRows - open.get()) * (announced.get() / known));
    }

    Body begin(ResponseHead head) {
        return new Body(
                head.header("Content-Encoding").isPresent()
                        ? -1
                        : head.contentLength().orElse(-1));
    }

    /** One body, while it is read. */
    final class Body implements AutoCloseable {
        private long left;

        private Body(long length) {
            left = Math.max(length, 0);
            (length < 0 ? withoutLength : withLength).incrementAndGet();
            announced.addAndGet(left);
            outstanding.addAndGet(left);
            open.incrementAndGet();
        }

        /** Of the bytes that were {@code read}, those that were not stored before are {@code fresh}. */
        void count(long read, long fresh) {
            long expected = Math.min(read, left);
            left -= expected;
            outstanding.addAndGet(-expected);
            received.addAndGet(fresh);
        }

        @Override
        public void close() {
            count(left, 0);
            open.decrementAndGet();
        }
    }
}

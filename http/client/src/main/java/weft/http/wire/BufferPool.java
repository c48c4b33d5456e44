package weft.http.wire;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Direct buffers for one hub: a stack for each size. Jetty's own pool searches a concurrent list, and counts with atomics. */
public final class BufferPool {
    private static final long MOST_BYTES_KEPT = 32 << 20;

    private record Stack(int capacity, ArrayDeque<ByteBuffer> free) {}

    private final List<Stack> stacks = new ArrayList<>();
    private long bytesKept;

    /** Returns one with nothing in it to read. */
    public ByteBuffer acquire(int capacity) {
        ByteBuffer kept = stackFor(capacity).pollLast();
        if (kept == null) {
            return ByteBuffer.allocateDirect(capacity).limit(0);
        }
        bytesKept -= capacity;
        return kept;
    }

    public void release(ByteBuffer buffer) {
        if (bytesKept < MOST_BYTES_KEPT) {
            bytesKept += buffer.capacity();
            stackFor(buffer.capacity()).addLast(buffer.limit(0));
        }
    }

    /** There are only a handful of sizes. */
    private ArrayDeque<ByteBuffer> stackFor(int capacity) {
        for (Stack stack : stacks) {
            if (stack.capacity == capacity) {
                return stack.free;
            }
        }
        stacks.add(new Stack(capacity, new ArrayDeque<>()));
        return stacks.getLast().free;
    }
}

package weft.http.wire;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jetty.io.ByteBufferPool;
import org.eclipse.jetty.io.Retainable;
import org.eclipse.jetty.io.RetainableByteBuffer;
import org.eclipse.jetty.util.BufferUtil;

/** A buffer pool for one hub: a stack for each size. Jetty's own searches a concurrent list, and counts with atomics. */
public final class BufferPool implements ByteBufferPool {
    private static final int GRAIN = 1024;
    private static final long MOST_BYTES_KEPT = 32 << 20;

    private final List<Stack> stacks = new ArrayList<>();
    private long bytesKept;

    @Override
    public RetainableByteBuffer.Mutable acquire(int size, boolean direct) {
        Stack stack = stackFor(Math.ceilDiv(size, GRAIN) * GRAIN, direct);
        Pooled pooled = stack.free.pollLast();
        if (pooled == null) {
            pooled = new Pooled(stack);
        } else {
            bytesKept -= stack.capacity;
        }
        pooled.users = 1;
        return pooled.buffer;
    }

    @Override
    public void clear() {
        stacks.forEach(stack -> stack.free.clear());
        bytesKept = 0;
    }

    /** Jetty asks for only a handful of sizes. */
    private Stack stackFor(int capacity, boolean direct) {
        for (Stack stack : stacks) {
            if (stack.capacity == capacity && stack.direct == direct) {
                return stack;
            }
        }
        stacks.add(new Stack(capacity, direct, new ArrayDeque<>()));
        return stacks.getLast();
    }

    private record Stack(int capacity, boolean direct, ArrayDeque<Pooled> free) {}

    private final class Pooled implements Retainable {
        private final Stack home;
        private final RetainableByteBuffer.Mutable buffer;
        private int users;

        Pooled(Stack home) {
            this.home = home;
            this.buffer = RetainableByteBuffer.wrap(BufferUtil.allocate(home.capacity, home.direct), this);
        }

        @Override
        public boolean canRetain() {
            return true;
        }

        @Override
        public boolean isRetained() {
            return users > 1;
        }

        @Override
        public int getRetained() {
            return users;
        }

        @Override
        public void retain() {
            checkInUse();
            users++;
        }

        @Override
        public boolean release() {
            checkInUse();
            if (--users == 0 && bytesKept < MOST_BYTES_KEPT) {
                BufferUtil.reset(buffer.getByteBuffer());
                bytesKept += home.capacity;
                home.free.addLast(this);
            }
            return users == 0;
        }

        private void checkInUse() {
            if (users == 0) {
                throw new IllegalStateException("The buffer is back in its pool");
            }
        }
    }
}

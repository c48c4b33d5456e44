package weft.hub;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.env.Environment;

/** A binary heap of timers. A timer knows its index, so cancelling frees it at once. */
public final class Timers {
    /** Times are compared by subtraction, which holds while no two are 2^63 ns apart. This is 73 years. */
    static final long FOREVER = Long.MAX_VALUE / 4;

    private final boolean virtual;
    private final Environment environment;
    private final long origin;
    private long virtualNow;
    private Timer[] heap = new Timer[16];
    private int size;
    private long sequence;

    /** The timer that is being sifted. If it is set at any other time, a stack overflow has cut that short. */
    private @Nullable Timer moving;

    /** A virtual clock stands still until {@link #jumpToNext}. */
    public Timers(Environment environment, boolean virtual) {
        this.environment = environment;
        this.origin = environment.nanoTime();
        this.virtual = virtual;
    }

    /** The duration in nanoseconds, without overflow. */
    public static long nanos(Duration duration) {
        return TimeUnit.NANOSECONDS.convert(duration);
    }

    /** The nanoseconds since this clock was made. */
    public long now() {
        return virtual ? virtualNow : environment.nanoTime() - origin;
    }

    /** Runs {@code action} after the delay, on the bare carrier. */
    public Timer schedule(long delayNanos, Runnable action) {
        Timer timer = new Timer(now() + Math.clamp(delayNanos, 0, FOREVER), sequence++, action);
        mendIfTorn();
        if (size == heap.length) {
            heap = Arrays.copyOf(heap, size * 2);
        }
        moving = timer;
        siftUp(timer, size++);
        moving = null;
        return timer;
    }

    /** A clause that fires after the delay. */
    public Clause after(long delayNanos) {
        return new Alarm(delayNanos);
    }

    boolean isEmpty() {
        return size == 0;
    }

    boolean isVirtual() {
        return virtual;
    }

    /** How long the hub may sleep, by the environment's clock. */
    public long nanosUntilNext() {
        mendIfTorn();
        long left = size == 0 ? FOREVER : heap[0].deadline - now();
        return virtual && left > 0 ? FOREVER : left;
    }

    void jumpToNext() {
        mendIfTorn();
        virtualNow = heap[0].deadline;
    }

    public void fireDue() {
        mendIfTorn();
        if (size == 0) {
            return;
        }
        long now = now();
        while (size > 0 && heap[0].deadline - now <= 0) {
            Timer due = heap[0];
            due.cancel();
            due.action.run();
        }
    }

    /** A sorted array is a heap. */
    private void mendIfTorn() {
        if (moving != null) {
            List<Timer> whole = Stream.concat(Stream.of(heap), Stream.of(moving))
                    .filter(timer -> timer != null && timer.index >= 0)
                    .distinct()
                    .sorted((one, other) -> one.precedes(other) ? -1 : 1)
                    .toList();
            heap = whole.toArray(new Timer[heap.length]);
            size = whole.size();
            for (int index = 0; index < size; index++) {
                heap[index].index = index;
            }
            moving = null;
        }
    }

    private void remove(Timer timer) {
        int index = timer.index;
        timer.index = -1;
        Timer last = heap[--size];
        moving = last;
        Arrays.fill(heap, size, size + 1, null);
        if (index < size) {
            siftDown(last, index);
            siftUp(last, last.index);
        }
        moving = null;
    }

    private void siftUp(Timer timer, int from) {
        int index = from;
        while (index > 0 && timer.precedes(heap[(index - 1) / 2])) {
            place(heap[(index - 1) / 2], index);
            index = (index - 1) / 2;
        }
        place(timer, index);
    }

    private void siftDown(Timer timer, int from) {
        int index = from;
        for (int child = 2 * index + 1; child < size; child = 2 * index + 1) {
            if (child + 1 < size && heap[child + 1].precedes(heap[child])) {
                child++;
            }
            if (!heap[child].precedes(timer)) {
                break;
            }
            place(heap[child], index);
            index = child;
        }
        place(timer, index);
    }

    private void place(Timer timer, int index) {
        heap[index] = timer;
        timer.index = index;
    }

    /** An action that is due at a set time. */
    public final class Timer {
        private final long deadline;
        private final long order;
        private final Runnable action;
        private int index = -1;

        private Timer(long deadline, long order, Runnable action) {
            this.deadline = deadline;
            this.order = order;
            this.action = action;
        }

        /** Returns false if the timer has fired or was cancelled before. */
        public boolean cancel() {
            if (index < 0) {
                return false;
            }
            mendIfTorn();
            remove(this);
            return true;
        }

        private boolean precedes(Timer other) {
            return deadline == other.deadline ? order < other.order : deadline - other.deadline < 0;
        }
    }

    private final class Alarm extends Clause implements Runnable {
        private final long delayNanos;
        private @Nullable Timer timer;

        Alarm(long delayNanos) {
            this.delayNanos = delayNanos;
        }

        @Override
        protected void link(Hub hub) {
            timer = schedule(delayNanos, this);
        }

        @Override
        protected void unlink() {
            if (timer != null) {
                timer.cancel();
            }
        }

        @Override
        public void run() {
            fire();
        }

        @Override
        public String toString() {
            return "a timer of " + Duration.ofNanos(delayNanos);
        }
    }
}

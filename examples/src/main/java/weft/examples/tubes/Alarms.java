package weft.examples.tubes;

import java.time.Duration;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.sync.Condition;

/** What is due at some time: the end of a delay, of a time-to-run or of a pause. One tasklet serves them all. */
final class Alarms {
    static final long SECOND = 1_000_000_000;

    /** Times are nanoseconds on the hub's clock. */
    record Alarm(long due, long serial, Runnable action) implements Comparable<Alarm> {
        @Override
        public int compareTo(Alarm other) {
            return due != other.due ? Long.compare(due, other.due) : Long.compare(serial, other.serial);
        }

        long secondsLeft() {
            return Math.max(0, due - now()) / SECOND;
        }
    }

    private final NavigableSet<Alarm> pending = new TreeSet<>();
    private final Condition earlier = new Condition();
    private long serial;
    private long wakesAt = Long.MAX_VALUE;

    static long now() {
        return Weft.elapsed().toNanos();
    }

    /** Waits for a signal, but not past that time. Long.MAX_VALUE is never. */
    static void await(Condition condition, long until) {
        if (until == Long.MAX_VALUE) {
            condition.await();
            return;
        }
        try {
            Weft.timeout(Duration.ofNanos(until - now()), condition::await);
        } catch (TimeoutException _) {
            // The caller looks at the clock.
        }
    }

    /** The action must not switch. */
    Alarm set(long seconds, Runnable action) {
        Alarm alarm = new Alarm(now() + seconds * SECOND, serial++, action);
        pending.add(alarm);
        if (alarm.due < wakesAt) {
            wakesAt = alarm.due;
            earlier.signal();
        }
        return alarm;
    }

    void cancel(@Nullable Alarm alarm) {
        if (alarm != null) {
            pending.remove(alarm);
        }
    }

    /** Runs until it is killed. */
    void ring() {
        while (true) {
            while (!pending.isEmpty() && pending.first().due <= now()) {
                pending.removeFirst().action.run();
            }
            // While jobs come and go, a time that is too early costs one wake-up, and to reset it would cost one for
            // each.
            wakesAt = !pending.isEmpty() ? pending.first().due : wakesAt > now() ? wakesAt : Long.MAX_VALUE;
            await(earlier, wakesAt);
        }
    }
}

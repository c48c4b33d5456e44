package weft.sync;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.ParkingLot;
import weft.Weft;

/**
 * Lets tasklets wait until another says that something has changed. Wait in a loop, since a third may run in between.
 *
 * {@snippet :
 * while (tasks.isEmpty()) {
 *     added.await();
 * }
 * }
 */
public final class Condition {
    private final ParkingLot waiting = new ParkingLot("a condition");
    private final @Nullable Mutex mutex;

    /** A condition without a lock. That is enough where nothing switches between the test and the wait. */
    public Condition() {
        this.mutex = null;
    }

    /** A condition whose waiters hold {@code mutex}, and give it up while they wait. */
    public Condition(Mutex mutex) {
        this.mutex = Objects.requireNonNull(mutex);
    }

    /**
     * Waits for a signal. The caller has the mutex again afterwards, even after a kill or a time-out. A waiter that has
     * been signalled returns normally, so no signal is lost to one that throws.
     */
    public void await() {
        if (mutex == null) {
            waiting.park();
            return;
        }
        mutex.unlock();
        try {
            waiting.park();
        } finally {
            Weft.shield(mutex::lock);
        }
    }

    /** Wakes the tasklet that has waited longest, if any. Does not switch. */
    public void signal() {
        waiting.unparkOne();
    }

    /** Wakes every waiting tasklet, in order. Does not switch. */
    public void signalAll() {
        waiting.unparkAll();
    }
}

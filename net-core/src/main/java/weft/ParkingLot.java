package weft;

import org.jspecify.annotations.Nullable;
import weft.hub.Fiber;
import weft.hub.Home;
import weft.hub.WaitQueue;

/**
 * A queue in which tasklets wait until another wakes them, first come, first served. It is all that a lock needs:
 * {@code weft.sync} is built on it.
 *
 * <p>A tasklet that has been woken returns from {@link #park} even if it is killed before it runs. So what the waker
 * hands it, such as a lock, is never lost. Like a channel, a lot belongs to the first hub that uses it.
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public final class ParkingLot {
    private final Home home = new Home();
    private final Object subject;
    private final WaitQueue queue;

    /** Reports say that a parked tasklet "waits on" the subject, by its {@code toString} at that moment. */
    public ParkingLot(Object subject) {
        this.subject = subject;
        this.queue = WaitQueue.internal(subject);
    }

    /** Waits to be woken. A tasklet that is killed or timed out first leaves the queue. */
    public void park() {
        home.enter(subject).await(queue.place());
    }

    /** Queues the tasklet that has waited longest, and returns it; or null if there is none. Does not switch. */
    public @Nullable Tasklet<?> unparkOne() {
        home.enter(subject);
        Fiber first = queue.first();
        queue.wakeOne();
        return first == null ? null : Child.of(first);
    }

    /** Queues them all, in order. Does not switch. */
    public void unparkAll() {
        home.enter(subject);
        queue.wakeAll();
    }

    /** How many tasklets are parked. */
    public int size() {
        home.enter(subject);
        return queue.size();
    }
}

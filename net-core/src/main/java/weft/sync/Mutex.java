package weft.sync;

import org.jspecify.annotations.Nullable;
import weft.ParkingLot;
import weft.Tasklet;
import weft.Weft;

/**
 * Keeps other tasklets out of code that switches. Code that does not switch needs no lock. It is not reentrant.
 *
 * {@snippet :
 * try (var _ = mutex.lock()) {
 *     out.write(request);
 *     return in.readLine();
 * }
 * }
 */
public final class Mutex {
    private final ParkingLot waiting = new ParkingLot(this);
    private @Nullable Tasklet<?> holder;

    /** An open mutex. */
    public Mutex() {}

    /** Waits for the lock. If it throws, as at a kill, the caller does not have it. To close the result unlocks. */
    public Held lock() {
        if (!tryLock()) {
            waiting.park();
        }
        return this::unlock;
    }

    /** Takes the lock if it is open. Does not switch. */
    public boolean tryLock() {
        if (waiting.size() == 0 && holder == null) {
            holder = Weft.current();
            return true;
        }
        if (isHeldByCaller()) {
            throw new IllegalStateException(holder + " already holds this mutex, which is not reentrant");
        }
        return false;
    }

    /** Hands the lock to the tasklet that has waited longest. Does not switch, and works after a kill. */
    public void unlock() {
        if (!isHeldByCaller()) {
            throw new IllegalStateException(Weft.current() + " cannot unlock " + this);
        }
        holder = waiting.unparkOne();
    }

    /** Whether the calling tasklet has the lock. */
    private boolean isHeldByCaller() {
        return Weft.current().equals(holder);
    }

    @Override
    public String toString() {
        return holder == null ? "an open mutex" : "a mutex held by " + holder;
    }
}

package weft.http;

import weft.hub.Fiber;
import weft.hub.WaitQueue;

/** A semaphore that hands a slot straight to the next waiter, so that none can be overtaken. */
final class Slots {
    private final int size;
    private final WaitQueue waiters;
    private int taken;

    Slots(int size, String subject) {
        this.size = size;
        this.waiters = WaitQueue.internal(subject);
    }

    void take(Fiber fiber) {
        if (taken < size) {
            taken++;
        } else {
            fiber.await(waiters.place());
        }
    }

    void giveBack() {
        if (!waiters.wakeOne()) {
            taken--;
        }
    }

    /** The free slots, or minus the number of waiters. */
    int room() {
        return size - taken - waiters.size();
    }

    boolean isUnused() {
        return taken == 0;
    }
}

package weft.hub;

import org.jspecify.annotations.Nullable;

/** Fibers that wait for their turn, or for an event, in order of arrival. */
public final class WaitQueue {
    private final Ring<Place> places = new Ring<>();
    private final Object subject;
    private final boolean external;

    private WaitQueue(Object subject, boolean external) {
        this.subject = subject;
        this.external = external;
    }

    /** A queue that only other fibers wake. Reports name it by {@code subject}. */
    public static WaitQueue internal(Object subject) {
        return new WaitQueue(subject, false);
    }

    /** A queue that the network or another thread wakes in the end, so that to wait in it is no deadlock. */
    public static WaitQueue external(Object subject) {
        return new WaitQueue(subject, true);
    }

    /** A clause that fires when its turn comes. */
    public Clause place() {
        return new Place();
    }

    /** Wakes the fiber that has waited longest, and says whether there was one. */
    public boolean wakeOne() {
        Place first = places.first();
        if (first != null) {
            first.fire();
        }
        return first != null;
    }

    /** The fiber that has waited longest. */
    public @Nullable Fiber first() {
        Place first = places.first();
        return first == null ? null : first.waiter;
    }

    public int size() {
        return places.size();
    }

    public void wakeAll() {
        while (!places.isEmpty()) {
            wakeOne();
        }
    }

    private final class Place extends Clause {
        @Override
        protected void link(Hub hub) {
            places.add(this);
        }

        @Override
        protected void unlink() {
            places.remove(this);
        }

        @Override
        protected boolean isExternal() {
            return external;
        }

        @Override
        public String toString() {
            return subject.toString();
        }
    }
}

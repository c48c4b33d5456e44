package weft.sync;

import weft.ParkingLot;

/** Lets only so many tasklets do something at once. Any tasklet may release a permit. */
public final class Semaphore {
    private final ParkingLot waiting = new ParkingLot("a semaphore");
    private int permits;

    /** A semaphore with that many permits to begin with. */
    public Semaphore(int permits) {
        if (permits < 0) {
            throw new IllegalArgumentException("A semaphore's permits cannot be negative: " + permits);
        }
        this.permits = permits;
    }

    /** Waits for a permit. If it throws, as at a kill, the caller has none. To close the result releases it. */
    public Held acquire() {
        if (!tryAcquire()) {
            waiting.park();
        }
        return new Held() {
            private boolean released;

            @Override
            public void close() {
                if (!released) {
                    released = true;
                    release();
                }
            }
        };
    }

    /** Takes a permit if there is one. Does not switch. */
    public boolean tryAcquire() {
        boolean free = available() > 0;
        if (free) {
            permits--;
        }
        return free;
    }

    /** Hands a permit to the tasklet that has waited longest, or keeps it. Does not switch, and works after a kill. */
    public void release() {
        if (waiting.unparkOne() == null) {
            permits = Math.incrementExact(permits);
        }
    }

    /** The permits that nobody has. */
    public int available() {
        return waiting.size() > 0 ? 0 : permits;
    }
}

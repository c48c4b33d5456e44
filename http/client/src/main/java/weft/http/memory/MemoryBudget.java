package weft.http.memory;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CancellationException;
import weft.hub.Fiber;

/**
 * Shares out the heap among decoders, bodies and parsers, which wait for their share. For any thread.
 *
 * <p>Work learns its size as it reads, so all of it could end up holding some memory and waiting for more. Therefore one
 * reservation of each account may go over the budget. Nothing deadlocks, as long as a task has one reservation in an
 * account, and all tasks take their accounts in the same order.
 */
public final class MemoryBudget {
    /** A reservation up to this size is not counted, and never waits. The limit on concurrency bounds their sum. */
    public static final int SMALL = 256 * 1024;

    private static final Duration LONGEST_IDLE = Duration.ofSeconds(1);

    private static final MemoryBudget HEAP =
            new MemoryBudget(Runtime.getRuntime().maxMemory() / 4);

    private final long capacity;
    private long used;

    MemoryBudget(long capacity) {
        this.capacity = capacity;
    }

    /** A quarter of the heap, for all the fetchers and crawlers in this JVM. */
    public static MemoryBudget heap() {
        return HEAP;
    }

    public Account newAccount() {
        return new Account();
    }

    private synchronized void count(Reservation reservation, long bytes, boolean mayWait) {
        Account account = reservation.account;
        long change = bytes - reservation.counted;
        while (!account.closed && change > 0 && used + change > capacity) {
            if (!mayWait || account.mayOverdraw(reservation)) {
                account.overdrawn.add(reservation);
                break;
            }
            awaitRelease();
        }
        if (account.closed) {
            return;
        }
        used += change;
        account.used += change;
        reservation.counted = bytes;
        if (bytes == 0) {
            account.overdrawn.remove(reservation);
        }
        if (change < 0) {
            notifyAll();
        }
    }

    private synchronized void close(Account account) {
        used -= account.used;
        account.used = 0;
        account.closed = true;
        notifyAll();
    }

    @SuppressWarnings("WaitNotInLoop") // The caller has the loop.
    private synchronized void awaitRelease() {
        try {
            wait(LONGEST_IDLE.toMillis() / 4);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            Fiber fiber = Fiber.currentOrNull();
            if (fiber != null) {
                fiber.exitIfCancelled();
            }
            throw new CancellationException("Interrupted while waiting for memory");
        }
    }

    /** The reservations of one kind of work, such as the bodies of one list. */
    public final class Account implements AutoCloseable {
        private final Set<Reservation> overdrawn = new HashSet<>();
        private long used;
        private boolean closed;

        private Account() {}

        public Reservation open() {
            return new Reservation(this);
        }

        private boolean mayOverdraw(Reservation reservation) {
            return overdrawn.contains(reservation) || overdrawn.stream().allMatch(Reservation::hasLainIdle);
        }

        /** Gives back what its reservations still hold, and counts them no more. */
        @Override
        public void close() {
            MemoryBudget.this.close(this);
        }
    }

    /** What one task holds. It is for one thread at a time. */
    public final class Reservation implements AutoCloseable {
        private final Account account;
        private long size;
        private long counted;
        private int busyWith;
        private volatile boolean idle;
        private volatile long idleSince;

        private Reservation(Account account) {
            this.account = account;
        }

        public long size() {
            return size;
        }

        /** Waits for room. A kill or an interrupt ends the wait. */
        public void growTo(long bytes) {
            resize(Math.max(bytes, size), true);
        }

        /** Like {@link #growTo}, for memory that is in use already. It never waits. */
        public void admit(long bytes) {
            idle = false;
            resize(Math.max(bytes, size), false);
        }

        public void shrinkTo(long bytes) {
            resize(Math.clamp(bytes, 0, size), false);
        }

        /** See {@link #growTo}. */
        public void growBy(long bytes) {
            growTo(size + bytes);
        }

        public void shrinkBy(long bytes) {
            shrinkTo(size - bytes);
        }

        /** Work that Weft itself drives has begun. Each call needs a {@link #markIdle}. */
        public void markBusy() {
            busyWith++;
            idle = false;
        }

        /**
         * The user's code takes over. That may wait for anything, even for work that needs memory. So an overdraft that lies
         * idle for a second keeps no other from being granted.
         */
        public void markIdle() {
            if (--busyWith == 0 && counted > 0) {
                idleSince = System.nanoTime();
                idle = true;
            }
        }

        private boolean hasLainIdle() {
            return idle && System.nanoTime() - idleSince > LONGEST_IDLE.toNanos();
        }

        @Override
        public void close() {
            resize(0, false);
        }

        private void resize(long bytes, boolean mayWait) {
            long toCount = bytes > SMALL ? bytes : 0;
            if (toCount != counted) {
                count(this, toCount, mayWait);
            }
            size = bytes;
        }
    }
}

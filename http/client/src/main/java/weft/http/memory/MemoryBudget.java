package weft.http.memory;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongUnaryOperator;
import weft.hub.ThreadCancellation;

/**
 * Shares out the heap among decoders, bodies and parsers, which wait for their share. Thread-safe.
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

    private enum IfFull {
        WAIT,
        REFUSE,
        OVERDRAW
    }

    private final long capacity;

    @GuardedBy("this")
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

    /** The bytes that are counted against it now. */
    public synchronized long used() {
        return used;
    }

    /** The new size is worked out again after each wait, since the branches of a step share a reservation. */
    private synchronized boolean resize(Reservation reservation, LongUnaryOperator newSize, IfFull ifFull) {
        Account account = reservation.account;
        while (true) {
            long size = newSize.applyAsLong(reservation.size);
            long change = account.closed ? 0 : counted(size) - counted(reservation.size);
            boolean fits = change <= 0 || used + change <= capacity;
            if (fits || ifFull == IfFull.OVERDRAW || account.mayOverdraw(reservation)) {
                if (!fits) {
                    account.overdrawn.add(reservation);
                }
                used += change;
                account.used += change;
                reservation.size = size;
                if (change < 0) {
                    account.overdrawn.removeIf(each -> counted(each.size) == 0);
                    notifyAll();
                }
                return true;
            }
            if (ifFull == IfFull.REFUSE) {
                return false;
            }
            awaitRelease();
        }
    }

    private static long counted(long size) {
        return size > SMALL ? size : 0;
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
        } catch (InterruptedException e) {
            throw ThreadCancellation.interrupted(e);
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

    /** What one task holds. */
    public final class Reservation implements AutoCloseable {
        private final Account account;
        private volatile long size;
        private final AtomicInteger busyWith = new AtomicInteger();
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
            resize(this, size -> Math.max(bytes, size), IfFull.WAIT);
        }

        /** Like {@link #growTo}, for memory that is in use already. It never waits. */
        public void admit(long bytes) {
            idle = false;
            resize(this, size -> Math.max(bytes, size), IfFull.OVERDRAW);
        }

        public void shrinkTo(long bytes) {
            resize(this, size -> Math.clamp(bytes, 0, size), IfFull.OVERDRAW);
        }

        /** See {@link #growTo}. */
        public void growBy(long bytes) {
            resize(this, size -> size + bytes, IfFull.WAIT);
        }

        /** Like {@link #growBy}, but returns false instead of waiting. */
        public boolean tryGrowBy(long bytes) {
            return resize(this, size -> size + bytes, IfFull.REFUSE);
        }

        public void shrinkBy(long bytes) {
            resize(this, size -> Math.max(0, size - bytes), IfFull.OVERDRAW);
        }

        /** Work that Weft itself drives has begun. Each call needs a {@link #markIdle}. */
        public void markBusy() {
            busyWith.incrementAndGet();
            idle = false;
        }

        /**
         * The user's code takes over. That may wait for anything, even for work that needs memory. So an overdraft that lies
         * idle for a second keeps no other from being granted.
         */
        public void markIdle() {
            if (busyWith.decrementAndGet() == 0 && size > SMALL) {
                idleSince = System.nanoTime();
                idle = true;
            }
        }

        private boolean hasLainIdle() {
            return idle && System.nanoTime() - idleSince > LONGEST_IDLE.toNanos();
        }

        @Override
        public void close() {
            shrinkTo(0);
        }
    }
}

package weft.http.schedule;

import java.time.Duration;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.call.Caller;
import weft.http.connect.Wakeup;
import weft.hub.Hub;
import weft.hub.Timers;

/** One request's place in the {@link HostScheduler}: first in its host's queue, and then in a slot. */
final class Ticket extends Wakeup {
    /** Those that may go furthest over a limit come first, or they would wait behind one that cannot move. */
    static final Comparator<Ticket> AT_HOST = (one, other) -> one.extraAtHost != other.extraAtHost
            ? Integer.compare(other.extraAtHost, one.extraAtHost)
            : compareOverall(one, other);

    static final Comparator<Ticket> OVERALL = (one, other) -> one.needsOverallSlot != other.needsOverallSlot
            ? Boolean.compare(one.needsOverallSlot, other.needsOverallSlot)
            : compareOverall(one, other);

    /** A queue that has not moved for so long may be waiting for one of the callers in it. */
    private static final long STUCK_NANOS = 2_000_000_000;

    final Host host;
    final Hub hub;
    final boolean isVerbatim;
    final boolean needsHostSlot;
    final boolean needsOverallSlot;

    /** How far it may go over the limits, since its caller keeps so many slots taken while it waits. */
    int extraAtHost;

    int extraOverall;

    /** Whether its host wants to hear when it has been sent. */
    boolean timesItsHost;

    /** Which of its host's grants it got, and whether the host was being slowed down then. */
    long grant;

    boolean isThrottled;
    boolean granted;
    boolean released;

    /** Whether a time-out or a signal may end its wait, which is then no deadlock. */
    boolean mayGiveUp;

    /** Only its own tasklet sets this, and so can read it without the lock. */
    boolean grantedAtOnce;

    boolean awaitsEndOfRest;

    /** How long it waits in a queue that does not move. */
    @Nullable
    Duration queueTimeout;

    /** When it last saw its queue move, and how many slots had been granted by then. */
    private long movedAt;

    private long grantsSeen = -1;
    private final Object scheduler;
    private final Caller caller;
    private final long number;

    Ticket(HostScheduler scheduler, Host host, Caller caller, boolean isVerbatim, Hub hub, long number) {
        super(hub, "a free slot of the fetcher");
        this.scheduler = scheduler;
        this.host = host;
        this.caller = caller;
        this.hub = hub;
        this.number = number;
        this.isVerbatim = isVerbatim;
        this.needsHostSlot = !isVerbatim || !scheduler.limits().perHostIsDefault();
        this.needsOverallSlot = !isVerbatim || !scheduler.limits().concurrencyIsDefault();
        this.extraOverall = caller.handlerSlots(scheduler);
        this.extraAtHost = extraOverall == 0 ? 0 : caller.handlerSlotsAt(scheduler, host.key);
    }

    /**
     * The replies that a caller's steps hold, and its handlers at other hosts, are seldom what it waits for. So they count only once the
     * queue is stuck. This is {@code Long.MAX_VALUE} if there are none.
     */
    long nanosUntilStuck() {
        if (caller.slots(scheduler) <= extraAtHost) {
            return Long.MAX_VALUE;
        }
        return STUCK_NANOS - nanosSinceQueueMoved(host.grants);
    }

    /** @param grants how many slots have been granted, of the kind that it waits for */
    long nanosUntilTimeout(long grants) throws FetchException {
        if (queueTimeout == null) {
            return Long.MAX_VALUE;
        }
        long left = Timers.nanos(queueTimeout) - nanosSinceQueueMoved(grants);
        if (left <= 0) {
            throw new FetchException(
                    FetchException.Code.TIMEOUT, "No slot has come free for " + host.name + " within the time-out");
        }
        return left;
    }

    private long nanosSinceQueueMoved(long grants) {
        long now = hub.environment().nanoTime();
        if (grantsSeen != grants) {
            grantsSeen = grants;
            movedAt = now;
        }
        return now - movedAt;
    }

    /** It changes the order, so the ticket must be in no queue. */
    void borrowAgainstAllSlots() {
        extraAtHost = caller.slots(scheduler);
        extraOverall = extraAtHost;
    }

    private static int compareOverall(Ticket one, Ticket other) {
        return one.extraOverall != other.extraOverall
                ? Integer.compare(other.extraOverall, one.extraOverall)
                : Long.compare(one.number, other.number);
    }
}

package weft.http.schedule;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.HostUsage;
import weft.http.call.Caller;
import weft.http.call.Option;
import weft.http.call.RealCall;
import weft.http.wire.FetcherClosedException;
import weft.hub.Clause;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.sync.Held;

/**
 * Says when each of a fetcher's requests may go, whichever thread or hub it comes from. A request takes its host's slot and
 * an overall one in a single step, so one that waits for its host holds nothing that another host could use.
 *
 * <p>A caller that fetches while it keeps n slots taken may go n over a limit. Otherwise handlers that hold every slot
 * would wait for each other for ever. The deepest of such calls can always go on, so nothing deadlocks.
 *
 * <p>A verbatim request takes a slot only under a limit that the user has set.
 *
 * <p>Every method locks, and so must not be called on a bare carrier.
 */
public final class HostScheduler {
    /** Stands for any host, in a notice. */
    public static final String ANY_HOST = "";

    /** How many more requests could go to a host at once; or else how long it rests, if it does. */
    public record Room(int slots, long restNanos) {}

    private final Limits limits;

    @GuardedBy("this")
    private final HostTable hosts;

    /** The tickets that only the overall limit holds back. */
    @GuardedBy("this")
    private final NavigableSet<Ticket> due = new TreeSet<>(Ticket.OVERALL);

    @GuardedBy("this")
    private final List<Consumer<String>> listeners = new ArrayList<>();

    @GuardedBy("this")
    private @Nullable SharedPermits shared;

    @GuardedBy("this")
    private int inFlight;

    @GuardedBy("this")
    private int ticketsOut;

    @GuardedBy("this")
    private long ticketsIssued;

    @GuardedBy("this")
    private long grants;

    @GuardedBy("this")
    private boolean closed;

    /** While one hub has all the slots, a wait for one is internal to it, and so can be a deadlock or let its clock jump. */
    @GuardedBy("this")
    private @Nullable Hub soleHub;

    private volatile boolean crossesThreads;

    @GuardedBy("this")
    private int inFlightWithoutSlot;

    private volatile int mostWithoutSlot;

    public HostScheduler(Limits limits) {
        this.limits = limits;
        this.hosts = new HostTable(limits.delay());
    }

    public Limits limits() {
        return limits;
    }

    /** The most requests that have been in flight at once outside the overall limit. Takes no lock. */
    public int mostWithoutSlot() {
        return mostWithoutSlot;
    }

    /** The hosts that have requests, without their connections. */
    public synchronized Map<String, HostUsage> usage() {
        return hosts.usage();
    }

    /** Waits until the call may go to its host, unless that host is deferred. */
    Ticket acquire(RealCall call, boolean verbatim) throws FetchException {
        Fiber fiber = Fiber.current("A fetch");
        Ticket ticket = enter(call, verbatim, fiber.hub());
        ticket.mayGiveUp = call.cancellation().isArmed();
        // The JDK's clients have no queue, so their users count on the read time-out to end every wait.
        ticket.queueTimeout = verbatim ? call.request().get(Option.IDLE_TIMEOUT) : null;
        try {
            for (Clause wait = ticket.grantedAtOnce ? null : nextWait(ticket); wait != null; wait = nextWait(ticket)) {
                fiber.await(wait);
            }
            call.attempt().admitted();
            return ticket;
        } catch (Throwable deferredOrKilled) {
            release(ticket);
            throw deferredOrKilled;
        }
    }

    synchronized void sent(Ticket ticket) {
        if (ticket.timesItsHost) {
            ticket.host.sent(ticket);
            changed(ticket.host);
        }
    }

    synchronized void pause(Ticket ticket, Duration retryAfter) {
        ticket.host.pause(retryAfter);
        changed(ticket.host);
    }

    synchronized void adjustPace(Ticket ticket, boolean refused, boolean isRetry) {
        ticket.host.adjustPace(ticket, refused, isRetry);
        changed(ticket.host);
    }

    /** Only the first call counts. */
    synchronized void release(Ticket ticket) {
        if (ticket.released) {
            return;
        }
        ticket.released = true;
        Host host = ticket.host;
        if (ticket.granted) {
            host.leave(ticket);
            if (ticket.needsOverallSlot) {
                inFlight--;
            } else {
                inFlightWithoutSlot--;
            }
        } else {
            host.queueOf(ticket).remove(ticket);
        }
        ticketsOut--;
        changed(host);
        forgetHubsIfIdle();
    }

    /** Keeps what is known of the host, such as when it was last asked, from being forgotten between two requests. */
    public synchronized Held pin(String name) {
        Host host = hosts.findOrAdd(name);
        host.pins++;
        return () -> unpin(host);
    }

    /** Applies a Crawl-delay to a host that is {@linkplain #pin pinned}. It counts from the last request. */
    public synchronized void slowDown(String name, Duration delay) {
        Host host = hosts.findOrAdd(name);
        long restBefore = host.restLeft();
        host.slowDown(delay);
        if (host.restLeft() > restBefore) {
            changed(host);
        }
    }

    public synchronized Optional<Instant> deferredUntil(String name) {
        return Optional.ofNullable(hosts.find(name)).flatMap(Host::deferredUntil);
    }

    public synchronized void checkNotDeferred(String name) throws FetchException {
        Host host = hosts.find(name);
        if (host != null) {
            host.checkNotDeferred();
        }
    }

    /** How many more requests could start at once, over all hosts. */
    synchronized int room() {
        return limits.concurrency() - inFlight - (shared == null ? 0 : shared.unsettled());
    }

    /** What each list may have under way in any case, out of so many slots. It then queues like any other caller. */
    synchronized int fairShareOf(int slots) {
        return listeners.size() < 2 ? 1 : Math.max(1, slots / listeners.size());
    }

    /** A deferred host has room, since its requests end at once. */
    public synchronized Room roomAt(String name, int extra) {
        int limit = (int) Math.min((long) limits.perHost() + extra, Integer.MAX_VALUE);
        Host host = hosts.find(name);
        if (host == null) {
            return new Room(limits.delay().isZero() ? limit : 1, 0);
        }
        if (host.deferredUntil().isPresent()) {
            return new Room(limit, 0);
        }
        long rest = host.restLeft();
        return rest > 0 ? new Room(0, rest) : new Room(host.room(limit), 0);
    }

    /** The listener is told the host whenever there may be more room. That can be on any thread, and it must not switch. */
    synchronized Held listen(Hub hub, Consumer<String> listener) {
        noteHub(hub);
        listeners.add(listener);
        return () -> stopListening(listener);
    }

    /** Whether something outside a waiter's own hub may free a slot. */
    boolean crossesThreads() {
        return crossesThreads;
    }

    /** Notes that another thread may now release a slot, so a wait for one is no deadlock. */
    public synchronized void expectOtherThreads() {
        if (!crossesThreads && (ticketsOut > 0 || !listeners.isEmpty())) {
            crossesThreads = true;
            wakeAllWaiters();
        }
    }

    public synchronized void close() {
        closed = true;
        wakeAllWaiters();
    }

    /** From now on, a request also needs one of these permits. */
    synchronized void require(SharedPermits permits) {
        shared = permits;
    }

    /** Gives {@link SharedPermits} the hosts, under the lock. */
    synchronized <T> T withHosts(Function<HostTable, T> work) {
        return work.apply(hosts);
    }

    /** Takes in what the other processes have granted, and lets the host go. */
    synchronized void settled(Host host, PermitSource.Grant grant) {
        host.permits += grant.permits();
        host.deferUntil(grant.deferredUntil());
        host.pins--;
        advance(host);
    }

    private synchronized Ticket enter(RealCall call, boolean verbatim, Hub hub) throws FetchException {
        checkOpen();
        Caller caller = call.caller();
        Host host = hosts.findOrAdd(call.target(), limits.separatesPorts() && !caller.isDispatched());
        // Only the scheduler holds a list back, so its work is polite whichever client it uses.
        Ticket ticket = new Ticket(this, host, caller, verbatim && !caller.isDispatched(), hub, ticketsIssued++);
        if (!ticket.isVerbatim) {
            host.checkNotDeferred();
        }
        noteHub(hub);
        ticketsOut++;
        boolean hasRoom = shared == null
                && !host.hasQueue()
                && (inFlight < limits.concurrency() || !ticket.needsOverallSlot)
                && host.admits(ticket, limits.perHost());
        if (hasRoom || caller.stallsItsHub()) {
            grant(ticket);
            ticket.grantedAtOnce = true;
        } else {
            host.queueOf(ticket).add(ticket);
            if (shared != null) {
                shared.report(host);
            }
        }
        return ticket;
    }

    /** Returns null once the ticket has its slot. */
    private synchronized @Nullable Clause nextWait(Ticket ticket) throws FetchException {
        checkOpen();
        if (ticket.granted) {
            return null;
        }
        Host host = ticket.host;
        if (!ticket.isVerbatim) {
            host.checkNotDeferred();
        }
        long timer = borrowIfStuck(ticket);
        long rest = host.restLeftFor(ticket); // Read first, so that a rest which ends during the review is not missed.
        ticket.awaitsEndOfRest = rest > 0 && ticket.equals(host.queueOf(ticket).first());
        review(host);
        grantDue();
        if (ticket.granted) {
            return null;
        }
        long progress = ticket.needsHostSlot && host.inFlight > 0 ? host.grants : grants;
        timer = rest > 0 ? timer : Math.min(timer, ticket.nanosUntilTimeout(progress));
        timer = ticket.awaitsEndOfRest ? Math.min(timer, rest) : timer;
        boolean timed = timer < Long.MAX_VALUE;
        ticket.setExternal(timed || ticket.mayGiveUp || crossesThreads || shared != null);
        return ticket.or(timed ? ticket.hub.ioTimers().after(timer) : null);
    }

    /** Returns when to look again. */
    @GuardedBy("this")
    private long borrowIfStuck(Ticket ticket) {
        long left = ticket.nanosUntilStuck();
        if (left > 0) {
            return left;
        }
        withdrawDue(ticket.host);
        ticket.host.queueOf(ticket).remove(ticket);
        ticket.borrowAgainstAllSlots();
        ticket.host.queueOf(ticket).add(ticket);
        return Long.MAX_VALUE;
    }

    @GuardedBy("this")
    private void changed(Host host) {
        if (shared != null) {
            shared.report(host);
        }
        advance(host);
    }

    @GuardedBy("this")
    private void advance(Host host) {
        review(host);
        grantDue();
        hosts.forgetIfUnused(host);
        tellListeners(host.name);
    }

    /** Lists the host's next ticket as due, if one is. */
    @GuardedBy("this")
    private void review(Host host) {
        withdrawDue(host);
        Ticket own = firstIfAdmitted(host, host.waiting);
        Ticket verbatim = firstIfAdmitted(host, host.waitingVerbatim);
        host.due = own == null || (verbatim != null && goesFirst(verbatim, own)) ? verbatim : own;
        if (host.due != null) {
            due.add(host.due);
        }
    }

    /** If the host rests, has that ticket time the rest. */
    @GuardedBy("this")
    private @Nullable Ticket firstIfAdmitted(Host host, NavigableSet<Ticket> queue) {
        if (queue.isEmpty()) {
            return null;
        }
        Ticket first = queue.first();
        if (host.restLeftFor(first) > 0) {
            if (!first.awaitsEndOfRest) {
                first.wake();
            }
            return null;
        }
        boolean admitted = host.admits(first, (long) limits.perHost() + first.extraAtHost);
        return admitted && (shared == null || host.permits > 0) ? first : null;
    }

    /** They go in order, but none waits behind one that lacks an overall slot, unless it needs one too. */
    @GuardedBy("this")
    private boolean goesFirst(Ticket verbatim, Ticket own) {
        return Ticket.AT_HOST.compare(verbatim, own) < 0
                || (!verbatim.needsOverallSlot && !(due.isEmpty() && hasOverallRoom(own)));
    }

    @GuardedBy("this")
    private boolean hasOverallRoom(Ticket ticket) {
        return !ticket.needsOverallSlot || inFlight - ticket.extraOverall < limits.concurrency();
    }

    @GuardedBy("this")
    private void withdrawDue(Host host) {
        if (host.due != null) {
            due.remove(host.due);
            host.due = null;
        }
    }

    @GuardedBy("this")
    private void grantDue() {
        while (!due.isEmpty() && hasOverallRoom(due.first())) {
            Ticket ticket = due.first();
            ticket.host.queueOf(ticket).remove(ticket);
            ticket.host.permits -= shared == null ? 0 : 1;
            grant(ticket);
            ticket.wake();
            review(ticket.host);
        }
    }

    @GuardedBy("this")
    private void grant(Ticket ticket) {
        if (ticket.needsOverallSlot) {
            inFlight++;
            grants++;
        } else if (++inFlightWithoutSlot > mostWithoutSlot) {
            mostWithoutSlot = inFlightWithoutSlot;
        }
        ticket.host.admit(ticket);
        ticket.granted = true;
    }

    private synchronized void unpin(Host host) {
        host.pins--;
        hosts.forgetIfUnused(host);
    }

    private synchronized void stopListening(Consumer<String> listener) {
        listeners.remove(listener);
        forgetHubsIfIdle();
    }

    @GuardedBy("this")
    private void noteHub(Hub hub) {
        if (soleHub == null) {
            soleHub = hub;
        } else if (!soleHub.equals(hub)) {
            expectOtherThreads();
        }
    }

    @GuardedBy("this")
    private void forgetHubsIfIdle() {
        if (ticketsOut == 0 && listeners.isEmpty()) {
            soleHub = null;
            crossesThreads = false;
        }
    }

    @GuardedBy("this")
    private void wakeAllWaiters() {
        for (Host host : hosts.all()) {
            host.waiting.forEach(Ticket::wake);
            host.waitingVerbatim.forEach(Ticket::wake);
        }
        tellListeners(ANY_HOST);
    }

    @GuardedBy("this")
    private void tellListeners(String host) {
        for (int i = 0; i < listeners.size(); i++) {
            listeners.get(i).accept(host);
        }
    }

    synchronized void checkOpen() {
        if (closed) {
            throw new FetcherClosedException();
        }
    }
}

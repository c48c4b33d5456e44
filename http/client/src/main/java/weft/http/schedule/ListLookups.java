package weft.http.schedule;

import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weft.http.call.PhaseClock.Phase;
import weft.http.call.RealCall;
import weft.http.connect.Lookup;
import weft.http.connect.OutageDetector.OutagePolicy;
import weft.http.connect.UnresolvedName;
import weft.http.connect.UnresolvedName.Reason;
import weft.http.memory.RecentlyUsed;
import weft.http.steps.Retries;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Outcome;
import weft.hub.Timers;
import weft.hub.WaitQueue;

/**
 * Looks a list's names up before their requests take a slot. It goes by the request as it is about to be sent, and not by the
 * item, since only that shows where a step, a redirect or a proxy takes it.
 */
public final class ListLookups {
    /**
     * What the lists of one fetcher share. Thread-safe.
     *
     * @param needsLookup whether the request is to open a connection, for which we must resolve its host
     * @param waitingLists how many wait for the resolver
     */
    public record Shared(Predicate<RealCall> needsLookup, Retries retries, AtomicInteger waitingLists) {}

    private static final int MOST_NAMES = 4096;
    private static final int MOST_MISSING_KEPT = 10_000;
    private static final long MISSING_NANOS = Duration.ofMinutes(10).toNanos();

    /** A resolver that comes and goes would otherwise have a dead name tried for ever. */
    private static final int MOST_FRESH_STARTS = 10;

    private final Hub hub = Fiber.current("A list").hub();
    private final Shared shared;
    private final Dispatcher dispatcher;
    private final LookupWindow window;
    private final ResolverWatch watch;
    private final Map<String, Name> pending = new HashMap<>();

    /** When each was found not to exist. */
    private final Map<String, Long> missing = new RecentlyUsed<>(MOST_MISSING_KEPT);

    private boolean isWaiting;

    public ListLookups(Shared shared, Dispatcher dispatcher) {
        this.shared = shared;
        this.dispatcher = dispatcher;
        this.window = new LookupWindow(hub.ioTimers(), dispatcher::wake);
        this.watch = new ResolverWatch(hub, window, OutagePolicy.DEFAULT, this::watchHasChanged);
    }

    /** Whether a further item could have its name looked up at once. */
    public boolean hasRoom() {
        return window.hasRoom() && !watch.isPaused() && pending.size() < MOST_NAMES;
    }

    /**
     * Leaves the outcome with the call's attempt, for its connection. Any thread may call, but only the list's hub looks ahead.
     * Nor does a request with a deadline, which would run out behind all the others that had been let in meanwhile.
     */
    public void lookUpAhead(RealCall call, Lane lane) {
        call.attempt().setLookedUp(null);
        if (hub.isCurrent() && !call.cancellation().hasDeadline() && shared.needsLookup.test(call)) {
            call.trail().enter(Phase.DNS);
            lane.lookingUp++;
            try {
                call.attempt().setLookedUp(call.cancellation().guard(() -> outcomeFor(call)));
            } finally {
                call.trail().enter(Phase.QUEUE);
                lane.lookingUp--;
                dispatcher.offer(lane);
            }
        }
    }

    private Outcome<List<InetAddress>> outcomeFor(RealCall call) {
        String host = call.target().host();
        Long since = missing.get(host);
        if (since != null && hub.environment().nanoTime() - since < MISSING_NANOS) {
            return new Outcome.Failure<>(new UnresolvedName(host, Reason.DOES_NOT_EXIST, null, since));
        }
        Name name = pending.computeIfAbsent(host, _ -> start(call));
        name.requests++;
        try {
            while (name.outcome == null) {
                Fiber.current("A look-up").await(name.settled.place());
            }
            return name.outcome;
        } finally {
            if (--name.requests == 0) {
                name.close();
            }
        }
    }

    private Name start(RealCall call) {
        Duration connect = call.fetch().timeouts().untilHead(call.request()).connect();
        long limit = Math.min(Timers.nanos(connect), Timers.nanos(call.time().whole()));
        Name name = new Name(call.target().host(), shared.retries.limitOf(call), limit);
        hub.spawnService(name::settle);
        return name;
    }

    private void watchHasChanged() {
        if (isWaiting != watch.isWaiting()) {
            isWaiting = !isWaiting;
            shared.waitingLists.addAndGet(isWaiting ? 1 : -1);
        }
        dispatcher.wake();
    }

    /** A name's tries. The next begins when one has failed or is late, and the first answer to any of them counts. */
    private final class Name {
        final String host;
        final int retries;
        final long limitNanos;
        final WaitQueue settled = WaitQueue.external("a look-up");
        final WaitQueue progress = WaitQueue.external("the resolver");
        final List<Lookup> tries = new ArrayList<>(1);
        final int recoveriesAtStart = watch.recoveries();
        int requests;
        boolean closed;

        @Nullable
        Outcome<List<InetAddress>> outcome;

        /** The tries that count against the name, and what they add up to. */
        private int counted;

        private int evidence;
        private long countedSince = hub.environment().nanoTime();
        private int recoveriesSeen = recoveriesAtStart;
        private int freshStarts;
        private UpstreamWatch.@Nullable Question sinceFirstFailure;
        private boolean hasHadFairTry;

        Name(String host, int retries, long limitNanos) {
            this.host = host;
            this.retries = retries;
            this.limitNanos = limitNanos;
        }

        void settle() {
            while (!closed) {
                watch.awaitEndOfPause();
                if (hasTriesLeft() || deservesFairTry()) {
                    tryOnce();
                    continue;
                }
                for (Lookup lookup : tries) {
                    awaitEnd(lookup, limitNanos);
                }
                watch.awaitSignOfLife(host);
                if (!closed && !hasTriesLeft()) {
                    giveUp();
                }
            }
        }

        /** Nobody waits for it any more. */
        void close() {
            if (!closed) {
                closed = true;
                pending.remove(host);
                watch.forget(host);
                tries.forEach(Lookup::withdraw);
                progress.wakeAll();
                settled.wakeAll();
                dispatcher.wake();
            }
        }

        /** What was tried before the resolver came back does not count. */
        private boolean hasTriesLeft() {
            if (recoveriesSeen != watch.recoveries() && freshStarts++ < MOST_FRESH_STARTS) {
                counted = 0;
                evidence = 0;
                countedSince = hub.environment().nanoTime();
            }
            recoveriesSeen = watch.recoveries();
            return counted <= retries || evidence < window.triesToBeSure();
        }

        /** An outage too short to notice may have taken all its tries. Waits until one could follow a sign of life. */
        private boolean deservesFairTry() {
            return !hasHadFairTry && sinceFirstFailure != null && watch.awaitAnswer(sinceFirstFailure, host);
        }

        private void askUpstream() {
            if (sinceFirstFailure == null) {
                sinceFirstFailure = watch.askUpstream(host);
            } else {
                sinceFirstFailure.repeat();
            }
        }

        private void tryOnce() {
            long patience = Math.min(window.patienceNanos(), limitNanos);
            Lookup lookup;
            window.enter();
            try {
                if (closed || watch.isPaused()) {
                    return;
                }
                hasHadFairTry |= sinceFirstFailure != null && sinceFirstFailure.isAnswered();
                lookup = new Lookup(host, this::progressed).start(true, !tries.isEmpty());
                tries.add(lookup);
                awaitEnd(lookup, patience);
            } finally {
                window.leave();
            }
            if (!closed) {
                watch.suspect(host);
                askUpstream();
                counted++;
                evidence += lookup.outcome() == null ? 2 : 1; // A resolver that hears nothing asks again by itself.
                if (hasTriesLeft()) {
                    long backOff = shared.retries.backOffNanos(Math.min(counted - 1, retries) + 1);
                    pause(backOff - lookup.nanosTaken());
                }
            }
        }

        private void progressed(Lookup lookup) {
            progress.wakeAll();
            if (closed || !lookup.isAnswered()) {
                return;
            }
            outcome = Objects.requireNonNull(lookup.outcome());
            window.countDuration(lookup.nanosTaken());
            if (recoveriesAtStart == watch.recoveries() && !watch.isPaused()) { // An outage is no sign of overload.
                window.countAnswer(lookup.equals(tries.getFirst()));
            }
            watch.answered(host, outcome.failure() == null);
            if (outcome.failure() instanceof UnresolvedName verdict) {
                missing.put(host, verdict.since());
            }
            close();
        }

        private void giveUp() {
            Outcome<?> last = tries.getLast().outcome();
            outcome = new Outcome.Failure<>(
                    last == null
                            ? new UnresolvedName(host, Reason.TIMES_OUT, null, countedSince)
                            : new UnresolvedName(host, Reason.FAILS, last.failure(), countedSince));
            close();
        }

        private void awaitEnd(Lookup lookup, long mostNanos) {
            while (!closed && lookup.outcome() == null && lookup.nanosTaken() < mostNanos) {
                awaitProgress(mostNanos - lookup.nanosTaken());
            }
        }

        private void pause(long nanos) {
            long start = hub.ioTimers().now();
            for (long left = nanos;
                    !closed && left > 0;
                    left = nanos - (hub.ioTimers().now() - start)) {
                awaitProgress(left);
            }
        }

        private void awaitProgress(long mostNanos) {
            Fiber.current("A look-up").await(progress.place().or(hub.ioTimers().after(mostNanos)));
        }
    }
}

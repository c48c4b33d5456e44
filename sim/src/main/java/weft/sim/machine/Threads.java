package weft.sim.machine;

import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.hub.Ring;

/**
 * The life of a simulation's strands, from start to end.
 *
 * <p>When its host stops, a thread is interrupted, and gets {@link HostStopped} in place of each exception that would tell it so.
 * An Error thrown from the wait itself would leave the thread queued at a lock or a condition that others may share. A thread that
 * swallows the Error again and again is abandoned where it waits.
 */
public final class Threads {
    private static final MethodHandle CONTAINER = Internals.method("java.lang.Thread", "threadContainer");
    private static final MethodHandle REMOVE =
            Internals.method("jdk.internal.vm.ThreadContainer", "remove", Thread.class);
    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final int MOST_STOPS_AT_ONE_PLACE = 2;
    /** Others may need its monitor, and its loop may only be one over its connections. */
    private static final int MOST_STOPS_UNDER_A_MONITOR = 100;

    /** Weft's own, which runs none of the program. */
    private static final String POLLER = "weft-poller";

    private static final long FIRST_ID = 1_000_000_001;

    final Set<Integer> spinSites = new HashSet<>();

    private final Machine machine;
    private final long seed;
    private final List<Strand> observers = new ArrayList<>();
    private final Ring<Strand> alive = new Ring<>();
    private final Map<String, Integer> startsByKind = new HashMap<>();
    private final IdentityHashMap<Thread, Long> ids = new IdentityHashMap<>();
    private long nextId = FIRST_ID;

    private boolean allStopped;

    Threads(Machine machine, long seed) {
        this.machine = machine;
        this.seed = seed;
    }

    /** Makes a virtual thread that is about to start a strand of the caller's host. */
    public void adoptVirtual(Thread virtual) {
        if (Strand.of(virtual) == null) {
            adopt(virtual, null, Strand.ownScheduler(virtual));
        }
    }

    /** Runs a platform thread, which is never really started, as a strand of the caller's host. */
    public void adoptPlatform(Thread shell) {
        Thread virtual = Shells.newThreadFor(shell);
        Shells.markStarted(shell, adopt(virtual, shell, null));
        virtual.start();
    }

    /** An id that is the same in every run. */
    public long idOf(Thread thread) {
        Strand strand = thread.isVirtual() && (ids.isEmpty() || !ids.containsKey(thread)) ? Strand.of(thread) : null;
        if (strand == null) {
            return ids.computeIfAbsent(thread, _ -> nextId++);
        }
        strand.id = strand.id == 0 ? nextId++ : strand.id; // The map would keep millions of them.
        return strand.id;
    }

    /** Whether the thread runs in this simulation. */
    public boolean isOurs(@Nullable Thread thread) {
        Strand strand = thread == null ? null : Strand.of(thread);
        return strand != null && strand.machine.equals(machine);
    }

    /** Stops the host's threads. Does not switch. */
    public void stop(HostProcess host) {
        host.stopped = true;
        host.locals().end();
        alive.toList().stream()
                .filter(strand -> strand.host.equals(host) && strand.isDying())
                .forEach(strand -> strand.thread.interrupt());
    }

    /** Has a thread of the host's run the check after each turn of the program's, for as long as it returns true. It may wait for a lock. */
    public void observe(HostProcess host, BooleanSupplier check) {
        Thread thread = Thread.ofVirtual().unstarted(() -> {
            while (check.getAsBoolean()) {
                Machine.suspend(machine.running());
            }
        });
        observers.add(adoptObserver(thread, host));
        thread.start();
    }

    /** Whether a tasklet is switched out in its turn, or a thread under a lock is switched out or held up by another lock. */
    public boolean isInCriticalSection() {
        return alive().stream()
                .filter(strand -> !strand.observing && (strand.hold != null || strand.contended))
                .anyMatch(strand -> (strand.isTasklet() && strand.hold != null)
                        || strand.locksHeld > 0
                        || Snapshot.of(strand).holdsAnyMonitor());
    }

    /** Unwinds the caller, if it is a thread whose host has stopped. */
    public void unwindIfStopped() {
        Strand caller = machine.running();
        if (caller.isDying()
                && !machine.isInitialising()
                && Thread.currentThread().isVirtual()
                && takesStop(caller)) {
            caller.thread.interrupt();
            throw new HostStopped(caller.host);
        }
    }

    /** Whether the caller has swallowed too many stops, and should leave the carrier for good. */
    public boolean isCallerAbandoned() {
        return isAbandoned(machine.running()) && !machine.isInitialising();
    }

    /** Those that are to check now, after that strand's turn. */
    List<Strand> observersAfter(Strand strand) {
        if (observers.isEmpty() || strand.observing) {
            return List.of();
        }
        strand.contended = Contention.waitsForLock(strand);
        observers.removeIf(observer -> !observer.thread.isAlive());
        return idleObservers();
    }

    /** So that they can end. */
    List<Strand> takeObservers() {
        List<Strand> idle = idleObservers();
        observers.clear();
        return idle;
    }

    private List<Strand> idleObservers() {
        return observers.stream()
                .filter(observer -> observer.suspended && observer.thread.isAlive())
                .toList();
    }

    private Strand adoptObserver(Thread virtual, HostProcess host) {
        Strand strand = new Strand(machine, virtual, null, null, host, Chance.mix(seed, 1));
        strand.observing = true;
        strand.switchable = false;
        strand.suspended = true;
        Strand.setScheduler(virtual, strand);
        alive.add(strand);
        return strand;
    }

    Strand newHubLoop(HostProcess host) {
        return new Strand(machine, Thread.currentThread(), null, null, host, Chance.mix(seed, 0));
    }

    List<Strand> alive() {
        return alive.toList();
    }

    boolean isAbandoned(Strand strand) {
        return strand.abandoned;
    }

    void afterTurn(Strand strand) {
        strand.spin.endTurn();
        if (!strand.thread.isAlive()) {
            alive.remove(strand);
        } else if (strand.isDying() && !Contention.waitsForLock(strand) && takesStop(strand)) {
            strand.thread.interrupt();
        }
    }

    void stopAll() {
        allStopped = true;
        alive.toList().stream().map(Strand::host).distinct().forEach(this::stop);
    }

    /** The JDK would keep them, and all that they refer to, for its thread dumps. */
    void abandonAll() {
        for (Strand strand : alive.toList()) {
            alive.remove(strand);
            Internals.call(() -> REMOVE.invoke(CONTAINER.invoke(strand.thread), strand.thread));
            strand.discardStack();
        }
    }

    private Strand adopt(Thread virtual, @Nullable Thread shell, @Nullable Executor hub) {
        HostProcess host = machine.running().host;
        host.stopped |= allStopped;
        Strand strand = new Strand(machine, virtual, shell, hub, host, Chance.mix(seed, keyOf(shell, hub, host)));
        Strand.setScheduler(virtual, strand);
        alive.add(strand);
        if (hub == null && (shell == null || !shell.getName().equals(POLLER))) {
            machine.switches.noteThread();
        }
        return strand;
    }

    /** A thread that is stopped at the same depth again is not unwinding, but going round. */
    private static boolean takesStop(Strand strand) {
        if (!strand.abandoned) {
            Snapshot now = Snapshot.of(strand);
            int stops = strand.stopsByDepth.merge(now.depth(), 1, Integer::sum);
            strand.abandoned = stops > (now.holdsAnyMonitor() ? MOST_STOPS_UNDER_A_MONITOR : MOST_STOPS_AT_ONE_PLACE);
        }
        return !strand.abandoned;
    }

    /** Threads are counted by kind, so that one which only some runs start leaves the keys of the others alone. */
    private long keyOf(@Nullable Thread shell, @Nullable Executor hub, HostProcess host) {
        String kind = hub != null
                ? host.name()
                : host.name()
                        + (shell == null
                                ? "/"
                                : ":" + DIGITS.matcher(shell.getName()).replaceAll(""));
        return Chance.mix(kind.hashCode(), startsByKind.merge(kind, 1, Integer::sum));
    }
}

package weft.sim;

import java.net.spi.InetAddressResolver;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import weft.hub.Dump;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Timers;
import weft.sim.classes.CallSite;
import weft.sim.hooks.Hooks;
import weft.sim.machine.Chance;
import weft.sim.machine.HostProcess;
import weft.sim.machine.Machine;
import weft.sim.machine.Owner;
import weft.sim.machine.ThreadReport;
import weft.sim.machine.VirtualClock;
import weft.sim.nio.MemoryTransport;
import weft.sim.report.Place;
import weft.sim.search.Conditions;
import weft.sim.statics.SocketsOfInitialisers;
import weft.sim.tcp.Names;
import weft.sim.tcp.Network;
import weft.sim.tcp.Node;
import weft.sim.tls.Authority;
import weft.sim.trace.Steps;
import weft.sim.trace.Trace;

/** A simulation's machine and network. Each use of the seed has a stream of its own, so that more of one leaves the others alone. */
final class World extends Owner {
    private static final long MOST_MOVES = 1_000_000;
    private static final long DAY_NANOS = Duration.ofDays(1).toNanos();
    private static final long LEAST_OFFLOAD_NANOS = 10_000;
    private static final long MOST_OFFLOAD_NANOS = 1_000_000;
    private static final int MOST_ESCAPES = 20;

    private static final int MOST_TIMES_GIVEN_UP = 100;
    private static final long MOST_MOVES_TO_UNWIND = 10_000;

    final Steps steps;
    final Machine machine;
    final Trace trace;
    final Network network;
    /** Where the script runs. */
    final HostProcess main;

    final Conditions conditions;
    final Afflictions afflictions = new Afflictions(this);

    /** Null for the default. */
    @Nullable
    Duration timeLimit;

    private final Class<?> scriptsClass;
    private final RandomGenerator jitter;
    private final RandomGenerator offloads;
    private final MemoryTransport transport;
    private final SocketsOfInitialisers initialisers;
    private final Names names;
    private final Set<String> escapes = new ConcurrentSkipListSet<>();
    private @Nullable Hub hub;
    private @Nullable Hosts hosts;
    private boolean failed;
    private int timesGivenUp;
    private long lastMove;
    private long lastFingerprint;
    private long lastEventsMove;

    @Nullable
    Object test;

    List<CallSite> callers = List.of();

    /** The static fields that earlier code has changed. */
    final Set<String> leftovers = new TreeSet<>();

    World(SplittableRandom seeded, Steps steps, Class<?> scriptsClass) {
        this.steps = steps;
        this.scriptsClass = scriptsClass;
        SplittableRandom forNetwork = new SplittableRandom(Chance.mix(seeded.nextLong(), steps.variant()));
        this.jitter = seeded.split();
        this.offloads = seeded.split();
        this.machine = new Machine(this, offloads.nextLong(), steps);
        VirtualClock clock = machine.clock();
        this.trace = new Trace(clock::elapsedNanos);
        this.network = new Network(clock::elapsedNanos, clock::schedule, forNetwork, trace);
        this.main = new HostProcess(network.add(Simulation.MAIN).life());
        this.conditions = new Conditions(machine, main);
        this.initialisers = new SocketsOfInitialisers(machine);
        this.transport = new MemoryTransport(
                network,
                () -> callersHost().life(),
                machine::isCallerInside,
                machine.initialisers()::peek,
                initialisers::postpone);
        this.names = new Names(network, trace, () -> callersHost().life().node());
    }

    /** For the script's tasklet, before all else. */
    Hosts begin() {
        hub = Fiber.current("A simulation").hub();
        hub.expectWork(true); // It is for the machine to say when nothing can happen any more.
        hosts = new Hosts(this);
        return hosts;
    }

    boolean hasBegun() {
        return hosts != null;
    }

    Hosts hosts() {
        return Objects.requireNonNull(hosts);
    }

    /** Does work that needs a tasklet of the script's hub, whichever of the simulation's threads calls. */
    <T extends @Nullable Object> T onHub(Supplier<T> work) {
        return hub().isCurrent() ? work.get() : hub().calls().callUninterruptibly(work::get);
    }

    HostProcess callersHost() {
        return machine.running().host();
    }

    void noteFailure() {
        trace.failure(callersHost().name());
    }

    String callersPlace() {
        return find(Place::ofCaller);
    }

    String sendersPlace() {
        return find(Place::ofSender);
    }

    List<String> escapes() {
        return Stream.of(escapes.stream(), initialisers.escapes(), Hooks.failures().stream())
                .flatMap(each -> each)
                .toList();
    }

    @Override
    public void escaped(String what) {
        if (escapes.size() < MOST_ESCAPES) {
            escapes.add(what);
        }
    }

    @Override
    public void log(String text) {
        trace.note(callersHost().name(), text);
    }

    @Override
    protected void switchedOut(HostProcess host, String text) {
        trace.switched(host.name(), text, callersPlace());
    }

    @Override
    protected void switchedIn(HostProcess host, String text) {
        trace.switched(host.name(), text, "");
    }

    @Override
    public void fail(Throwable failure) {
        if (!hosts().haveEnded()) {
            noteFailure();
            hub().submit(() -> {
                hub().fail(failure);
                failed = true;
            });
        }
    }

    /** The first time that it gives up, the failure is still on its way. */
    @Override
    protected boolean hasFailed() {
        return failed || timesGivenUp > 1;
    }

    @Override
    public void exit(int status) {
        HostProcess host = callersHost();
        if (host.equals(main)) {
            fail(new IllegalStateException("The script called System.exit(" + status + ")"));
        } else if (!host.life().isOver() && !hosts().haveEnded()) {
            log("exits with status " + status);
            hosts().crash(host.life().node(), callersPlace());
        }
    }

    /** A stuck script beside a heartbeat would run for ever. One that only sleeps for a year moves the clock seldom. */
    @Override
    protected boolean isOverdue(long moves) {
        if (hosts().haveEnded() || timesGivenUp > 0) {
            return (moves - lastMove) % MOST_MOVES_TO_UNWIND == 0;
        }
        lastMove = moves;
        long elapsed = machine.clock().elapsedNanos();
        if (timeLimit != null) {
            return elapsed > Timers.nanos(timeLimit);
        }
        if (trace.fingerprint() != lastFingerprint) {
            lastFingerprint = trace.fingerprint();
            lastEventsMove = moves;
        }
        // A search would wait for a stuck run many times over, as it shrinks.
        return (moves > MOST_MOVES && elapsed > DAY_NANOS) || (steps.isSearch() && moves - lastEventsMove > MOST_MOVES);
    }

    /** The first time fails the script. What still cannot end after that, or after the script, is left where it waits. */
    @Override
    protected void giveUp(String why) {
        if (hosts().haveEnded() || ++timesGivenUp > MOST_TIMES_GIVEN_UP) {
            throw new Abandoned();
        }
        hub().submit(() -> hub().breakDeadlock(() -> why + " on " + Dump.of(hub()) + ThreadReport.ofThreads(machine)));
    }

    @Override
    public boolean isScriptsCode(Class<?> type) {
        return type.getProtectionDomain().equals(scriptsClass.getProtectionDomain());
    }

    @Override
    public Object test() {
        return Objects.requireNonNull(test);
    }

    @Override
    public List<CallSite> callers() {
        return callers;
    }

    @Override
    public void leftOut(String field) {
        leftovers.add(field.replace('/', '.'));
    }

    @Override
    public boolean isCarrierCalling() {
        return machine.isHubLoopCalling();
    }

    @Override
    public <T> T hostLocal(Object key, Supplier<T> initial) {
        return callersHost().locals().get(key, initial);
    }

    @Override
    public SSLContext sslContext() {
        Node node = callersHost().life().node();
        return hostLocal(node, () -> machine.apart(() -> Authority.contextOf(node.name(), node.address())));
    }

    @Override
    public long nanoTime() {
        return VirtualClock.nanoTimeAt(machine.clock().elapsedNanos());
    }

    @Override
    public long currentTimeMillis() {
        return VirtualClock.epochMillisAt(machine.clock().elapsedNanos());
    }

    @Override
    public RandomGenerator random() {
        return jitter;
    }

    @Override
    public Optional<InetAddressResolver> resolver() {
        return Optional.of(names);
    }

    @Override
    public Names names() {
        return names;
    }

    /** The work runs on the caller's hub, and takes a time that the seed decides. */
    @Override
    public void offload(Runnable work, Executor pool) {
        Hub callers = Fiber.current("An offload").hub();
        long nanos = offloads.nextLong(LEAST_OFFLOAD_NANOS, MOST_OFFLOAD_NANOS);
        callers.spawnService(() -> {
            Fiber.current("An offload").awaitUnlessCancelled(callers.ioTimers().after(nanos));
            work.run();
        });
    }

    @Override
    public MemoryTransport transport() {
        return transport;
    }

    /** To walk the stack is slow, so only a replay does. */
    private String find(Supplier<String> place) {
        return steps.isReplay() ? machine.apart(place) : "";
    }

    private Hub hub() {
        return Objects.requireNonNull(hub);
    }

    /** Ends the hub's loop, though some of its tasklets have not ended. */
    static final class Abandoned extends Error {
        private static final long serialVersionUID = 1;
    }
}

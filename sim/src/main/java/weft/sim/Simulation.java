package weft.sim;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import javax.net.ssl.SSLContext;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import weft.DeadlockException;
import weft.Tasklet;
import weft.Weft;
import weft.hub.CarriedContext;
import weft.hub.Readiness;
import weft.hub.Timers;
import weft.net.CooperativeSockets;
import weft.sandbox.Sandbox;
import weft.sim.classes.CallSite;
import weft.sim.hooks.Hooks;
import weft.sim.http.HttpServer;
import weft.sim.machine.ThreadReport;
import weft.sim.machine.VirtualClock;
import weft.sim.tcp.Latency;
import weft.sim.tcp.Network;
import weft.sim.tcp.Node;
import weft.sim.tls.Authority;
import weft.sim.trace.Steps;

/**
 * Named hosts, with their threads and tasklets, in virtual time, joined by a network in memory. A seed decides all that the real world leaves
 * open, so a run that fails can be had again.
 *
 * {@snippet :
 * Simulation.run(42, sim -> {
 *     sim.httpHost("api.test", exchange -> exchange.reply(200, "hello"));
 *     sim.partition("api.test");
 *     try (Fetcher http = Fetcher.create()) {
 *         http.get("https://api.test/"); // Times out three times, in a few milliseconds.
 *     }
 * });
 * }
 *
 * <p>Its methods are for its own threads and tasklets. In a tasklet, only {@link #host} and {@link #httpHost} switch. Each that takes a host's name
 * throws IllegalArgumentException if there is no such host.
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public final class Simulation {
    /** The host that the script runs on. */
    public static final String MAIN = "main";

    /** What a simulation does. */
    @FunctionalInterface
    public interface Script {
        void run(Simulation sim) throws Exception;
    }

    private final long seed;
    private final World world;
    private final Network network;
    private final SplittableRandom seeded;
    private final RandomGenerator random;

    private @Nullable Run ended;
    private @Nullable Throwable scriptsFailure;

    Simulation(Steps steps, Class<?> scriptsClass) {
        this.seed = steps.seed();
        this.seeded = new SplittableRandom(seed);
        this.world = new World(seeded.split(), steps, scriptsClass);
        this.network = world.network;
        this.random = seeded.split();
    }

    /**
     * Runs the script as a tasklet, until it and the tasklets that it spawned have ended. The hosts and all threads end with it. A
     * script that fails is run a second time, to see that it replays. This calls {@link weft.net.CooperativeSockets#install}.
     *
     * @throws Exception what the script or a host threw, with a {@link SimulationReport} suppressed on it
     * @throws weft.DeadlockException if all wait for what can never come
     */
    public static SimulationResult run(long seed, Script script) throws Exception {
        String literal = seed + (seed == (int) seed ? "" : "L");
        Function<Steps, Run> runner = runnerOf(script);
        return new Verdict(runner, _ -> "Simulation.run(" + literal + ", ...)", false)
                .on(runner.apply(Steps.plain(seed)));
    }

    /**
     * Searches for a failure, in the seeds from 1 up and on every core. Beyond what {@link #run} does, it switches threads inside
     * libraries, stalls them for some milliseconds, and aims the faults of {@link #chaos}. Seeds run side by side, so the script should make
     * all that it changes.
     *
     * @throws Exception the failure of the lowest seed, shrunk, with a {@link SimulationReport} suppressed on it
     * @throws AssertionError if a condition given to {@link #sometimes} has held in no seed
     */
    public static SearchResult explore(int seeds, Script script) throws Exception {
        if (seeds < 1) {
            throw new IllegalArgumentException("A search needs at least 1 seed, not " + seeds);
        }
        Function<Steps, Run> runner = runnerOf(script);
        Search search = new Search(seeds);
        Optional<Run> failed = search.findFailure(runner);
        if (failed.isPresent()) {
            new Verdict(runner, Simulation::replayCommand, true).on(failed.get());
        }
        return search.conclude();
    }

    /** Runs once more what a search has found, from the token in its report. Throws as {@link #run} does. */
    public static SimulationResult replay(String token, Script script) throws Exception {
        Function<Steps, Run> runner = runnerOf(script);
        return new Verdict(runner, Simulation::replayCommand, false).on(runner.apply(Steps.parse(token)));
    }

    /**
     * Adds a host, and runs its program up to its first wait. Its sockets and threads are that host's, which
     * lives on in them. If the program throws, or one of those threads does and nobody handles it, the simulation fails.
     *
     * @param name such as "api.test", or an IP address
     */
    public void host(String name, Weft.Action<?> program) {
        Objects.requireNonNull(program);
        inTasklet(() -> {
            world.hosts().add(network.add(name), program);
            Weft.schedule();
        });
    }

    /** Adds a host that speaks HTTP/1.1 on port 80, and that or HTTP/2 over TLS on port 443. */
    public void httpHost(String name, HttpHandler handler) {
        Objects.requireNonNull(handler);
        host(
                name,
                new HttpServer(
                        (request, responder, peer) -> {
                            Node client = Objects.requireNonNullElse(
                                    network.at(request.client()),
                                    world.callersHost().life().node());
                            ServerExchange exchange =
                                    new ServerExchange(request, responder, peer, client.name(), this::log);
                            handler.handle(exchange);
                            exchange.finish();
                        },
                        world::sslContext)::run);
    }

    /** How long a packet takes, one way: by default from 1 to 10 ms. */
    public void latency(Duration least, Duration most) {
        requireInside();
        network.setLatency(Latency.between(least, most));
    }

    /** The same, to and from one host. */
    public void latency(String host, Duration least, Duration most) {
        byHand(node(host), Fault.LATENCY).latency = Latency.between(least, most);
    }

    /** What the host's connections can carry together, each way. By default there is no limit, as with Long.MAX_VALUE. */
    public void bandwidth(String host, long bytesPerSecond) {
        if (bytesPerSecond < 1) {
            throw new IllegalArgumentException("A bandwidth is at least 1 byte a second. For none, use partition");
        }
        byHand(node(host), Fault.BANDWIDTH).bytesPerSecond = bytesPerSecond;
    }

    /** Cuts the host off from all others. There is only silence, so time-outs pass. What is sent arrives after a {@link #heal}. */
    public void partition(String host) {
        network.isolate(byHand(noted(host, "is cut off"), Fault.PARTITION), true);
    }

    /** Cuts two hosts off from each other. */
    public void partition(String host, String other) {
        Node second = node(other);
        network.cut(noted(host, "is cut off from " + other), second);
    }

    /** Resets each connection that the host has now, at both ends. What is on its way is lost. */
    public void reset(String host) {
        noted(host, "has its connections reset").resetConnections();
    }

    /** Has the host refuse new connections, until a {@link #heal}. */
    public void refuse(String host) {
        byHand(noted(host, "refuses connections"), Fault.REFUSAL).refuses = true;
    }

    /** Has each look-up of the host's name take so much longer, until a {@link #heal}. */
    public void slowDns(String host, Duration delay) {
        byHand(noted(host, "is slow to resolve"), Fault.SLOW_DNS).extraLookupNanos =
                Math.clamp(Timers.nanos(delay), 0, Readiness.FOREVER);
    }

    /** Has each look-up of the host's name fail, until a {@link #heal}. */
    public void failDns(String host) {
        byHand(noted(host, "is not in the DNS"), Fault.FAILING_DNS).lookupsFail = true;
    }

    /** Ends the host's partitions, its refusals and its trouble with the DNS. */
    public void heal(String host) {
        Node node = noted(host, "is healed");
        node.refuses = false;
        node.lookupsFail = false;
        node.extraLookupNanos = 0;
        network.joinToAll(node);
    }

    /** Ends the partition between two hosts. */
    public void heal(String host, String other) {
        Node second = node(other);
        network.join(noted(host, "is joined to " + other), second);
    }

    /** Stops the host's threads and tasklets, which can send nothing more. Its peers get resets, and new connections are refused. */
    public void crash(String host) {
        Node node = byHand(node(host), Fault.CRASH);
        world.hosts().crash(node, world.callersPlace());
    }

    /** Runs the host's program again, after a crash if it is still up. What the program keeps outside itself is its disk. */
    public void restart(String host) {
        Node node = node(host);
        String place = world.callersPlace();
        inTasklet(() -> world.hosts().restart(node, place));
    }

    /**
     * Has about a dozen faults strike the hosts during that time, as the seed decides. Then all are mended. A search takes a mix of the kinds for each seed, and
     * aims most faults at messages and time-outs.
     *
     * @param faults the kinds to draw from; or none, for all of them
     * @return a tasklet that ends when the chaos has. To kill it ends that early
     */
    public Tasklet<?> chaos(Duration length, Fault... faults) {
        if (length.compareTo(Duration.ofMillis(1)) < 0) {
            throw new IllegalArgumentException("Chaos lasts for at least 1 ms, not " + length);
        }
        requireInside();
        Chaos chaos = new Chaos(world, seeded.split(), length, List.of(faults.length == 0 ? Fault.values() : faults));
        return world.onHub(() -> world.hosts().spawnDaemon(chaos::run).named("chaos"));
    }

    /**
     * Has the simulation fail as soon as the condition is false. It is checked whenever a thread or a tasklet has had a turn, except while a
     * forced switch has stopped one under a lock. It runs on a thread of its own, and may take locks, but should change nothing.
     */
    public void always(String name, BooleanSupplier condition) {
        requireInside();
        world.conditions.always(Objects.requireNonNull(name), Objects.requireNonNull(condition));
    }

    /** Has a search fail if the condition holds at no time in any of its seeds. It is checked as often as those of {@link #always}. */
    public void sometimes(String name, BooleanSupplier condition) {
        requireInside();
        world.conditions.sometimes(Objects.requireNonNull(name), Objects.requireNonNull(condition));
    }

    /**
     * Has the simulation fail, with a list of who waits on what, once its clock has passed that time. By default it does when the
     * clock has both passed a day and moved a million times. In a search, a million moves with nothing in the trace are enough.
     */
    public void timeLimit(Duration limit) {
        requireInside();
        world.timeLimit = Objects.requireNonNull(limit);
    }

    public long seed() {
        return seed;
    }

    /** Randomness from the seed, for the script and the hosts. */
    public RandomGenerator random() {
        return random;
    }

    /** The time of day, which is midnight on 1 January 2025, UTC, when the simulation begins. Thread-safe. */
    public Instant now() {
        return VirtualClock.START.plusNanos(world.machine.clock().elapsedNanos());
    }

    /** Adds a line to the trace, as the calling host's. */
    public void log(String text) {
        requireInside();
        world.log(text);
    }

    /** How many connections the host has opened or accepted, and not closed. */
    public int connections(String host) {
        return node(host).connections();
    }

    /**
     * Shows the calling host's certificate, as a server or as a client, and trusts every host's. A {@code Fetcher} uses it by
     * default. The JVM's default trust accepts the hosts too, but shows no certificate.
     */
    public SSLContext sslContext() {
        requireInside();
        return world.sslContext();
    }

    /** For a library that wants this beside the {@link #sslContext}. */
    public X509TrustManager trustManager() {
        return Authority.trustManager();
    }

    @Override
    public String toString() {
        return "The simulation of seed " + seed;
    }

    Run perform(Object test, Script script) {
        world.test = test;
        CooperativeSockets.install();
        Hooks.install();
        Callable<?> inContext = CarriedContext.around(() -> play(script));
        try {

            world.machine.run(
                    world.main,
                    () -> Weft.hub()
                            .name("simulation " + seed)
                            .environment(world)
                            .run(inContext));
            return Objects.requireNonNull(ended);
        } catch (Throwable failure) {
            if (ended != null) {
                return ended.failedWith(failure instanceof World.Abandoned ? scriptsFailure : failure);
            }
            return runSoFar()
                    .failedWith(
                            failure instanceof World.Abandoned
                                    ? new DeadlockException("The script is stuck, and a kill does not end it")
                                    : failure);
        }
    }

    private static Function<Steps, Run> runnerOf(Script script) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        if (Sandbox.ofCaller() != null) {
            throw new IllegalStateException("A simulation cannot run inside another");
        }
        Class<?> scriptsClass = script.getClass();
        List<CallSite> callers = CallSite.allBeside(scriptsClass);
        return steps -> {
            Simulation simulation = new Simulation(steps, scriptsClass);
            simulation.world.callers = callers;
            return simulation.perform(script, script);
        };
    }

    private static String replayCommand(Steps steps) {
        return "Simulation.replay(\"" + steps.token() + "\", ...)";
    }

    private @Nullable Void play(Script script) throws Exception {
        Hosts hosts = world.begin();
        Weft.current().named(MAIN);
        try {
            Weft.scope(() -> script.run(this));
            world.conditions.checkLast();
            return null;
        } catch (Throwable failure) {
            scriptsFailure = failure;
            world.noteFailure();
            throw failure;
        } finally {
            hosts.end();
            world.conditions.end();
            ended = runSoFar();
        }
    }

    /** What follows the end of the script is only clean-up, and is left out. */
    private Run runSoFar() {
        world.trace.end();
        world.steps.end();
        SimulationResult result = new SimulationResult(
                seed,
                Duration.ofNanos(world.machine.clock().elapsedNanos()),
                world.trace.lines(),
                world.trace.fingerprint(),
                world.escapes());
        return new Run(
                world.steps,
                result,
                world.trace.events(),
                world.machine.forcedSwitches(),
                world.afflictions.count(),
                world.afflictions.hits(),
                world.conditions.reached(),
                List.copyOf(world.leftovers),
                null);
    }

    private void inTasklet(Runnable work) {
        requireInside();
        world.<@Nullable Void>onHub(() -> {
            work.run();
            return null;
        });
    }

    private void requireInside() {
        if (!world.hasBegun()) {
            throw new IllegalStateException(this + " has not begun. Use it in the test method");
        }
        if (!world.machine.isCallerInside()) {
            throw new IllegalStateException(this + " was used from " + ThreadReport.describe(Thread.currentThread())
                    + ", which runs outside it");
        }
    }

    private Node byHand(Node node, Fault fault) {
        world.afflictions.leaveToScript(node, fault);
        return node;
    }

    private Node noted(String host, String what) {
        Node node = node(host);
        world.trace.fault(node.name(), what, world.callersPlace());
        return node;
    }

    private Node node(String name) {
        requireInside();
        Node node = network.named(name);
        if (node == null) {
            throw new IllegalArgumentException("The simulation has no host '" + name + "'. It has "
                    + network.nodes().stream().limit(20).map(Node::name).toList());
        }
        return node;
    }
}

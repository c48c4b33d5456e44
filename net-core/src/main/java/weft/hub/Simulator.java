package weft.hub;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import weft.env.Environment;

/**
 * The environment of a simulation, as its hub sees it. The hub moves its clock, and tells it what has escaped. A thread that
 * a tasklet starts, as many libraries do, belongs to the simulation too, though it runs in real time.
 */
public abstract class Simulator implements Environment {
    private static final int MOST_ESCAPES = 20;
    private static final Set<Simulator> RUNNING = ConcurrentHashMap.newKeySet();
    private static final InheritableThreadLocal<@Nullable Simulator> OF_THREAD = new InheritableThreadLocal<>() {
        // It is called on the parent, as a thread is made.
        @Override
        protected @Nullable Simulator childValue(@Nullable Simulator simulator) {
            Lockstep running = simulator == null ? null : simulator.lockstep;
            if (running != null) {
                running.threadWasMade();
            }
            return simulator;
        }
    };

    private static volatile boolean everRan;

    private final Set<String> escapes = new ConcurrentSkipListSet<>();
    private volatile @Nullable Lockstep lockstep;
    private volatile long now;

    protected Simulator() {}

    /** The running simulation that the calling tasklet or thread belongs to. */
    public static @Nullable Simulator ofCaller() {
        if (!anyIsRunning()) {
            return null;
        }
        Fiber fiber = Fiber.currentOrNull();
        if (fiber != null) {
            return fiber.hub().environment() instanceof Simulator own ? own : null;
        }
        Simulator inherited = OF_THREAD.get();
        return inherited != null && inherited.isRunning() ? inherited : null;
    }

    /** The one that is to look the name up. A library's thread may be older than the simulation that it works for. */
    public static @Nullable Simulator forName(String host) {
        return onlyOne(simulator -> simulator.hasHost(host));
    }

    /**
     * The one that is to connect to the address.
     *
     * @throws NoRouteToHostException if there is none, and the address is left over from one that has ended
     */
    public static @Nullable Simulator forAddress(InetAddress address) throws NoRouteToHostException {
        Simulator simulator = onlyOne(candidate -> candidate.hasGivenOut(address));
        if (simulator == null) {
            refuseIfSimulated(address);
        }
        return simulator;
    }

    /** For a connection that is about to be made on the real network. */
    public static void refuseIfSimulated(InetAddress address) throws NoRouteToHostException {
        if (everRan && address instanceof Inet4Address && address.getAddress()[0] == addressOf(0)[0]) {
            throw new NoRouteToHostException("No route from here to a simulated host");
        }
    }

    public static boolean anyIsRunning() {
        return everRan && !RUNNING.isEmpty();
    }

    /** The address of the nth simulated host. It lies in 240.0.0.0/8, which is reserved, and which Weft never connects to for real. */
    public static byte[] addressOf(int nth) {
        return new byte[] {(byte) 240, (byte) (nth >> 16), (byte) (nth >> 8), (byte) nth};
    }

    /** Thread-safe. */
    protected abstract boolean hasHost(String name);

    /** Whether this very object came from its resolver. Thread-safe. */
    protected abstract boolean hasGivenOut(InetAddress address);

    /** Trusts the simulation's hosts. */
    public abstract SSLContext sslContext();

    @Override
    public final long nanoTime() {
        return now;
    }

    public final boolean isRunning() {
        return RUNNING.contains(this);
    }

    /** Whether it is time to give up on a run whose clock has moved so many times. */
    protected abstract boolean isOverdue(long steps);

    /** Has the threads that the caller starts belong to this simulation. */
    public final void claimThread() {
        OF_THREAD.set(this);
    }

    /** Notes something that the seed does not decide. Thread-safe. */
    public final void escaped(String what) {
        if (escapes.size() < MOST_ESCAPES) {
            escapes.add(what);
        }
    }

    public final List<String> escapes() {
        return List.copyOf(escapes);
    }

    /** Once it has begun. */
    public final Hub hub() {
        return Objects.requireNonNull(lockstep).hub();
    }

    /** Runs a socket operation that never waits on the simulation's hub, whichever thread calls. */
    public final <T extends @Nullable Object> T onHub(Callable<T> operation) throws IOException {
        if (!hub().isCurrent()
                && Hub.currentEnvironment() instanceof Simulator) { // As from a pool that the whole JVM shares.
            throw new SocketException("The socket belongs to another simulation");
        }
        try {
            return hub().isCurrent() ? operation.call() : hub().calls().callUninterruptibly(operation);
        } catch (HubEndedException _) {
            throw new SocketException("The simulation has ended");
        } catch (Exception thrownByOperation) {
            throw Outcome.rethrow(thrownByOperation);
        }
    }

    /** Like {@link #onHub}, but does not wait. */
    public final void post(Runnable operation) {
        if (hub().isCurrent()) {
            operation.run();
        } else {
            hub().submit(operation);
        }
    }

    final void begin(Lockstep driver) {
        lockstep = driver;
        everRan = true;
        RUNNING.add(this);
        AddressCache.clear();
    }

    final void end() {
        RUNNING.remove(this);
    }

    final void advance(long nanos) {
        now = nanoTime() + nanos; // Only the hub writes it.
    }

    /** A tasklet's own. For another thread, the only one that passes the test; or else the one that started the thread. */
    private static @Nullable Simulator onlyOne(Predicate<Simulator> test) {
        if (!anyIsRunning() || Fiber.currentOrNull() != null) {
            return ofCaller();
        }
        List<Simulator> passing = RUNNING.stream().filter(test).toList();
        return passing.size() == 1 ? passing.getFirst() : ofCaller();
    }
}

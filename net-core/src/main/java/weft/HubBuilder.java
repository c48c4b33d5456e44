package weft;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import weft.env.Environment;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.ThreadLocals;
import weft.sandbox.Sandbox;

/**
 * Sets up a hub that is not the default one. {@link Weft#hub} makes a builder.
 *
 * {@snippet :
 * Weft.hub().virtualClock().run(() -> Weft.sleep(Duration.ofDays(1))); // Returns at once.
 * }
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public final class HubBuilder {
    private @Nullable String name;
    private Environment environment = Environment.SYSTEM;
    private boolean virtualClock;
    private Duration stallThreshold = Duration.ofSeconds(1);

    HubBuilder() {}

    /** The hub's name in reports. By default it has the name of the thread that starts it. */
    public HubBuilder name(String name) {
        this.name = Objects.requireNonNull(name);
        return this;
    }

    /**
     * Puts {@code sleep}, {@code timeout} and Weft's other waits on a clock that stands still while any tasklet can run
     * or waits on something outside Weft, and otherwise jumps to the next timer.
     */
    public HubBuilder virtualClock() {
        virtualClock = true;
        return this;
    }

    /** Gives the hub another clock, randomness, resolver, offloader or network than the real ones. */
    public HubBuilder environment(Environment environment) {
        this.environment = Objects.requireNonNull(environment);
        return this;
    }

    /** How long a tasklet may hold the hub before the logger {@code weft} gets a warning. The default is a second. */
    public HubBuilder stallThreshold(Duration threshold) {
        if (threshold.compareTo(Duration.ofMillis(1)) < 0) {
            throw new IllegalArgumentException("The stall threshold must be at least 1 ms, not " + threshold);
        }
        stallThreshold = threshold;
        return this;
    }

    /**
     * As {@link Weft#run(Callable)}, on a hub with these settings.
     *
     * @throws IllegalStateException in a tasklet, which has a hub already
     */
    public <T extends @Nullable Object> T run(Callable<T> body) throws Exception {
        Fiber caller = Fiber.currentOrNull();
        if (caller != null) {
            throw new IllegalStateException(
                    caller + " runs on " + caller.hub() + " already. For a second hub, use start()");
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return new Root<>(newHub(), ThreadLocals.lentTo(body)).run();
    }

    /** See {@link #run(Callable)}. */
    public void run(Weft.Action<?> body) throws Exception {
        run(Weft.callable(body));
    }

    /** Starts a hub that takes work from other threads until it is closed. */
    public BackgroundHub start() {
        return new BackgroundHub(newHub());
    }

    private Hub newHub() {
        Thread caller = Thread.currentThread();
        String callersName = caller.getName().isEmpty() ? "#" + caller.threadId() : caller.getName();
        Sandbox sandbox = Sandbox.ofCaller();
        Environment around = sandbox != null && environment.equals(Environment.SYSTEM) ? sandbox : environment;
        return new Hub(name == null ? callersName : name, around, virtualClock, stallThreshold, Child::newService);
    }
}

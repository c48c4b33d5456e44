package weft.env;

import java.net.spi.InetAddressResolver;
import java.nio.channels.spi.SelectorProvider;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.random.RandomGenerator;

/**
 * All that a hub takes from outside. Its timers, the cooperative sockets that its tasklets open, and a {@code Fetcher}
 * that they call use nothing else. Each method's default is the real thing, so override only what is to differ.
 *
 * {@snippet :
 * Environment seeded = new Environment() {
 *     private final RandomGenerator random = new Random(42);
 *
 *     public RandomGenerator random() {
 *         return random;
 *     }
 * };
 * Weft.hub().environment(seeded).run(program);
 * }
 *
 * <p>The methods are called on the hub's own thread, and must not block, lock or log.
 */
public interface Environment {
    /** The real world, which every hub has by default. */
    Environment SYSTEM = new Environment() {};

    /** The clock of every time-out and pause, as {@link System#nanoTime}. The hub looks at it whenever its selector returns. */
    default long nanoTime() {
        return System.nanoTime();
    }

    /** The time of day, for cookies, {@code Retry-After} and records. */
    default long currentTimeMillis() {
        return System.currentTimeMillis();
    }

    default Instant now() {
        return Instant.ofEpochMilli(currentTimeMillis());
    }

    /** For jitter. Nothing that needs to be secret comes from it. */
    default RandomGenerator random() {
        return ThreadLocalRandom.current();
    }

    /**
     * Answers look-ups in place of the JVM's resolver. It is run as offloaded work, and so may block. {@code InetAddress}
     * keeps its one cache for the whole JVM in front of it; a {@code Fetcher} asks it directly.
     */
    default Optional<InetAddressResolver> resolver() {
        return Optional.empty();
    }

    /** Has blocking work done, such as that of {@code Weft.offload}, for which Weft would use that pool. */
    default void offload(Runnable work, Executor pool) {
        pool.execute(work);
    }

    /** Makes the hub's selector, and the channels under its sockets. */
    default SelectorProvider transport() {
        return SelectorProvider.provider();
    }
}

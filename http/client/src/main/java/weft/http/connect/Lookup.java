package weft.http.connect;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver;
import java.net.spi.InetAddressResolver.LookupPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Outcome;
import weft.hub.Workers;

/** One question to the resolver, asked on a pool's thread, whichever resolver provider the JVM has picked. */
public final class Lookup {
    /**
     * How glibc, musl and Windows say that a name does not exist, since Java gives no code. macOS has the same words for that
     * as for being offline.
     */
    private static final List<String> NO_SUCH_NAME =
            List.of("Name or service not known", "Name does not resolve", "No such host is known");

    private static final List<String> TEMPORARY_FAILURE =
            List.of("Temporary failure in name resolution", "Try again", "usually a temporary error");

    /** Large, because a look-up that has timed out keeps its thread until the system's resolver gives up. */
    private static final Workers SINGLE = Workers.onDemand("fetch-lookup", 256);

    /** Lists and crawls have threads of their own, so that they never keep a single call waiting. */
    private static final class Bulk {
        private static final int MOST_THREADS = 2048;

        static final Workers POOL = Workers.onDemand("list-lookup", affordableThreads());

        /** On Linux each look-up holds a socket, and most descriptors must be left for connections and files. */
        private static int affordableThreads() {
            try {
                Matcher limit = Pattern.compile("Max open files +(\\d{1,18})")
                        .matcher(Files.readString(Path.of("/proc/self/limits")));
                return limit.find() ? Math.clamp(Long.parseLong(limit.group(1)) / 4, 1, MOST_THREADS) : MOST_THREADS;
            } catch (IOException _) {
                return MOST_THREADS;
            }
        }
    }

    private final Hub hub = Fiber.current("A look-up").hub();
    private final long madeAt = hub.environment().nanoTime();
    private final String host;
    private final Consumer<Lookup> onProgress;
    private volatile boolean withdrawn;
    private boolean begun;
    private long begunAt;
    private long endedAt;
    private @Nullable Outcome<List<InetAddress>> outcome;

    /** @param onProgress is told when a thread takes the look-up, and when it ends. It must not switch. */
    public Lookup(String host, Consumer<Lookup> onProgress) {
        this.host = host;
        this.onProgress = onProgress;
    }

    /** With {@code afresh}, it neither waits for another look-up of the name, nor takes what the JDK has cached. */
    public Lookup start(boolean inBulk, boolean afresh) {
        InetAddressResolver own = hub.environment().resolver().orElse(null);
        hub.spawnService(() -> {
            try {
                // The outcome is a value to the pool, which would otherwise log a failure that nobody waits for.
                outcome = (inBulk ? Bulk.POOL : SINGLE).call(() -> {
                    hub.submit(this::begin);
                    return Outcome.of(() -> ask(own, afresh));
                });
            } catch (Exception | OutOfMemoryError killedOrNoThread) {
                outcome = new Outcome.Failure<>(killedOrNoThread);
            } finally { // The hub may be ending, and its connections go on to another.
                outcome = outcome != null ? outcome : new Outcome.Failure<>(new CancellationException());
                endedAt = hub.ioTimers().now();
                begunAt = begun ? begunAt : endedAt;
                begun = true;
                onProgress.accept(this);
            }
        });
        return this;
    }

    /** If it still waits for a thread, the resolver is not asked. */
    public void withdraw() {
        withdrawn = true;
    }

    public boolean hasBegun() {
        return begun;
    }

    /** How long the resolver has had it, or took. The wait for a thread is not the name's fault. */
    public long nanosTaken() {
        return begun ? (outcome != null ? endedAt : hub.ioTimers().now()) - begunAt : 0;
    }

    /** Null until it has ended. */
    public @Nullable Outcome<List<InetAddress>> outcome() {
        return outcome;
    }

    /** Whether the resolver has given addresses, or has said that there is no such name. */
    public boolean isAnswered() {
        return outcome != null && (outcome.failure() == null || outcome.failure() instanceof UnresolvedName);
    }

    /** Whether the system has said that it could get no answer. Words that we do not know may mean either. */
    public boolean failedTemporarily() {
        return outcome != null && outcome.failure() instanceof UnknownHostException e && says(e, TEMPORARY_FAILURE);
    }

    private static boolean says(UnknownHostException failure, List<String> phrases) {
        return phrases.stream().anyMatch(String.valueOf(failure.getMessage())::contains);
    }

    private void begin() {
        if (!begun) {
            begun = true;
            begunAt = hub.ioTimers().now();
            onProgress.accept(this);
        }
    }

    private List<InetAddress> ask(@Nullable InetAddressResolver own, boolean afresh) throws UnknownHostException {
        if (withdrawn) {
            throw new CancellationException();
        }
        try {
            List<InetAddress> found = own == null
                    ? List.of(FreshNames.lookUp(host, afresh))
                    : own.lookupByName(host, LookupPolicy.of(LookupPolicy.IPV4 | LookupPolicy.IPV6))
                            .toList();
            if (found.isEmpty()) {
                throw new UnknownHostException(host);
            }
            return found;
        } catch (UnknownHostException e) {
            if (says(e, NO_SUCH_NAME)) {
                throw new UnresolvedName(host, UnresolvedName.Reason.DOES_NOT_EXIST, e, madeAt);
            }
            throw e;
        }
    }
}

package weft.http.engine;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import weft.env.Environment;
import weft.http.connect.ConnectSettings;
import weft.http.connect.ConnectionPool;
import weft.http.connect.Pauses;
import weft.http.wire.FetcherClosedException;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Timers;

/**
 * Gives each hub that calls a fetcher its connections, so that a request never changes threads. They outlive that hub:
 *
 * <pre>
 * when their hub ends        they go
 * a response is still open   to the fetcher's own hub, until it is closed
 * some are idle              on a shelf, for the next hub, until the idle time-out
 * </pre>
 */
final class ConnectionsByHub implements ConnectionPool.Census {
    private final ConnectSettings settings;
    private final Pauses pauses;
    private final OwnHub ownHub;
    private final Map<Hub, HubConnections> byHub = new ConcurrentHashMap<>();
    private final AtomicInteger open = new AtomicInteger();

    /** Each with the timer that will close it. Guarded by this. */
    private final SequencedMap<HubConnections, Future<?>> shelf = new LinkedHashMap<>();

    private volatile boolean closed;

    ConnectionsByHub(ConnectSettings settings, Pauses pauses, OwnHub ownHub) {
        this.settings = settings;
        this.pauses = pauses;
        this.ownHub = ownHub;
    }

    /** Those of the caller's hub. */
    HubConnections current() {
        Hub hub = Fiber.current("A fetch").hub();
        HubConnections known = byHub.get(hub);
        return known != null ? known : startOn(hub);
    }

    boolean isWaitingForNetwork() {
        return byHub.values().stream().anyMatch(HubConnections::isWaitingForNetwork);
    }

    @Override
    public void opened() {
        if (open.incrementAndGet() <= settings.mostOpen()) {
            return;
        }
        HubConnections spare = takeFromShelf();
        if (spare != null) {
            spare.closeHomeless();
        } else {
            byHub.values().stream()
                    .max(Comparator.comparingInt(HubConnections::idleCount))
                    .ifPresent(HubConnections::closeOldestIdle);
        }
    }

    @Override
    public void closed() {
        open.decrementAndGet();
    }

    /** Those that the fetcher's own hub has taken in end with it. */
    void close() {
        closed = true;
        byHub.values().forEach(HubConnections::close);
        byHub.clear();
        for (HubConnections spare = takeFromShelf(); spare != null; spare = takeFromShelf()) {
            spare.closeHomeless();
        }
    }

    /** Jetty logs as it loads, and so may switch. Another tasklet, or a close, may then have come first. */
    private HubConnections startOn(Hub hub) {
        HubConnections spare = isReal(hub) ? takeFromShelf() : null;
        HubConnections own = spare != null ? spare : new HubConnections(settings, pauses, this);
        own.start(() -> rehome(own, hub));
        HubConnections other = byHub.putIfAbsent(hub, own);
        if (other != null || closed) {
            own.close();
        }
        if (closed) {
            byHub.remove(hub);
            throw new FetcherClosedException();
        }
        return other != null ? other : own;
    }

    private void rehome(HubConnections homeless, Hub ended) {
        byHub.remove(ended, homeless);
        if (hasRealSockets(ended) && homeless.isInUse()) {
            moveToOwnHub(homeless);
        } else if (!isReal(ended) || homeless.idleCount() == 0 || !shelve(homeless)) {
            homeless.closeHomeless();
        }
    }

    private void moveToOwnHub(HubConnections homeless) {
        try {
            var _ = ownHub.submit(() -> {
                        homeless.start(homeless::closeHomeless);
                        homeless.closeWhenUnused();
                        return true;
                    })
                    .exceptionally(_ -> {
                        homeless.closeHomeless();
                        return false;
                    });
        } catch (FetcherClosedException | RejectedExecutionException _) {
            homeless.closeHomeless();
        }
    }

    private synchronized boolean shelve(HubConnections idle) {
        if (!closed) {
            long nanos = Timers.nanos(settings.timeouts().usual().idle());
            shelf.put(idle, ForkJoinPool.commonPool().schedule(() -> expire(idle), nanos, TimeUnit.NANOSECONDS));
        }
        return !closed;
    }

    private synchronized void expire(HubConnections idle) {
        if (shelf.remove(idle) != null) {
            idle.closeHomeless();
        }
    }

    private synchronized @Nullable HubConnections takeFromShelf() {
        Map.Entry<HubConnections, Future<?>> newest = shelf.pollLastEntry();
        if (newest == null) {
            return null;
        }
        newest.getValue().cancel(false);
        return newest.getKey();
    }

    private static boolean hasRealSockets(Hub hub) {
        return hub.environment().transport().equals(Environment.SYSTEM.transport());
    }

    /** Another environment may have another clock or resolver, and its runs should not depend on earlier ones. */
    private static boolean isReal(Hub hub) {
        return hub.environment().equals(Environment.SYSTEM);
    }
}

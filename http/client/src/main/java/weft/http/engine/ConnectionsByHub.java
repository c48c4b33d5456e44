package weft.http.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.env.Environment;
import weft.http.connect.ConnectSettings;
import weft.http.connect.ConnectionPool;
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
final class ConnectionsByHub implements ConnectionPool.ConnectionCounter {
    private final ConnectSettings settings;
    private final IntSupplier mostWithoutSlot;
    private final OwnHub ownHub;
    private final Map<Hub, HubConnections> byHub = new ConcurrentHashMap<>();
    private final AtomicInteger open = new AtomicInteger();
    private final Map<String, Integer> openByHost = new ConcurrentHashMap<>();

    /** Each with the timer that will close it. */
    @GuardedBy("this")
    private final SequencedMap<HubConnections, Future<?>> shelf = new LinkedHashMap<>();

    private volatile boolean closed;

    /** @param mostWithoutSlot the peak of the requests that no limit holds, for which there is room in the pool besides */
    ConnectionsByHub(ConnectSettings settings, IntSupplier mostWithoutSlot, OwnHub ownHub) {
        this.settings = settings;
        this.mostWithoutSlot = mostWithoutSlot;
        this.ownHub = ownHub;
    }

    /** Those of the caller's hub. */
    HubConnections current() {
        Hub hub = Fiber.current("A fetch").hub();
        HubConnections known = byHub.get(hub);
        return known != null ? known : startOn(hub);
    }

    Map<String, Integer> openByHost() {
        return Collections.unmodifiableMap(openByHost);
    }

    boolean isOpenTo(String host) {
        return openByHost.containsKey(host);
    }

    boolean isWaitingForNetwork() {
        return byHub.values().stream().anyMatch(each -> each.outages().isPaused());
    }

    @Override
    public void opened(String host) {
        count(host, 1);
        if (open.incrementAndGet() <= settings.mostOpen() + 2L * mostWithoutSlot.getAsInt()) {
            return;
        }
        HubConnections spare = takeFromShelf();
        if (spare != null) {
            spare.closeDetached();
        } else {
            byHub.values().stream()
                    .max(Comparator.comparingInt(each -> each.pool().idleCount()))
                    .ifPresent(most -> most.jetty().post(most.pool()::closeOldestIdle));
        }
    }

    @Override
    public void closed(String host) {
        count(host, -1);
        open.decrementAndGet();
    }

    /** Those that the fetcher's own hub has taken in end with it. */
    void close() {
        closed = true;
        byHub.values().forEach(HubConnections::close);
        byHub.clear();
        for (HubConnections spare = takeFromShelf(); spare != null; spare = takeFromShelf()) {
            spare.closeDetached();
        }
    }

    private void count(String host, int change) {
        openByHost.merge(host, change, (before, by) -> before + by == 0 ? null : before + by);
    }

    /** Jetty logs as it loads, and so may switch. Another tasklet, or a close, may then have come first. */
    private HubConnections startOn(Hub hub) {
        HubConnections spare = isReal(hub) ? takeFromShelf() : null;
        HubConnections own = spare != null ? spare : HubConnections.create(settings, this);
        own.attach(() -> moveOn(own, hub));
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

    private void moveOn(HubConnections orphans, Hub ended) {
        byHub.remove(ended, orphans);
        boolean kept = orphans.pool().isInUse()
                ? hasRealSockets(ended) && moveToOwnHub(orphans)
                : isReal(ended) && orphans.pool().idleCount() > 0 && shelve(orphans);
        if (!kept) {
            orphans.closeDetached();
        }
    }

    private boolean moveToOwnHub(HubConnections orphans) {
        try {
            return Weft.shield(() -> ownHub.call(() -> {
                orphans.attach(orphans::closeDetached);
                orphans.pool().closeWhenUnused();
                return true;
            }));
        } catch (FetcherClosedException _) {
            return false;
        }
    }

    private synchronized boolean shelve(HubConnections idle) {
        if (!closed) {
            idle.jetty().detach();
            long nanos = Timers.nanos(settings.timeouts().usual().idle());
            shelf.put(idle, ForkJoinPool.commonPool().schedule(() -> expire(idle), nanos, TimeUnit.NANOSECONDS));
        }
        return !closed;
    }

    private synchronized void expire(HubConnections idle) {
        if (shelf.remove(idle) != null) {
            idle.closeDetached();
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

package weft.http.connect;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.call.Option.TlsSettings;
import weft.http.call.RealCall;
import weft.http.url.Url;
import weft.http.wire.FetcherClosedException;
import weft.http.wire.HttpConnection;
import weft.http.wire.JettyOnHub;
import weft.http.wire.NetworkWait;
import weft.http.wire.Route;
import weft.hub.Hub;
import weft.hub.Ring;
import weft.hub.Timers;
import weft.hub.WaitQueue;

/** A fetcher's open connections on one hub. */
public final class ConnectionPool {
    /**
     * @param http2 whether the server is offered it
     * @param proxy a request's own
     * @param proxyAuthorization a request's own, since a tunnel belongs to the user who opened it
     * @param tls a request's own
     */
    record Key(
            Url.Origin origin,
            boolean http2,
            @Nullable String proxy,
            @Nullable String proxyAuthorization,
            @Nullable TlsSettings tls) {
        // A record's own are slow until they are fully compiled, and cost a short run 10 ms to set up.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key
                    && origin.port() == key.origin.port()
                    && origin.secure() == key.origin.secure()
                    && http2 == key.http2
                    && origin.host().equals(key.origin.host())
                    && Objects.equals(proxy, key.proxy)
                    && Objects.equals(proxyAuthorization, key.proxyAuthorization)
                    && Objects.equals(tls, key.tls);
        }

        @Override
        public int hashCode() {
            return 31 * origin.host().hashCode() + origin.port();
        }
    }

    /** Counts the connections of all of a fetcher's pools. */
    public interface ConnectionCounter {
        /** May close an idle one, if there are too many. */
        void opened(String host);

        void closed(String host);
    }

    /** Opens a connection. */
    interface Opener<T> {
        T open() throws FetchException;
    }

    private static final long KEEP_ALIVE_MARGIN_NANOS = 1_000_000_000;

    private final JettyOnHub jetty;
    private final ConnectionCounter counter;
    private final long idleNanos;
    private final Set<Pooled> open = new LinkedHashSet<>();
    private final Map<Key, OriginPool> pools = new HashMap<>();
    private final Ring<Pooled> idleByAge = new Ring<>();
    private boolean sweepDue;
    private boolean draining;
    private boolean closed;

    public ConnectionPool(Duration idleTimeout, JettyOnHub jetty, ConnectionCounter counter) {
        this.jetty = jetty;
        this.counter = counter;
        this.idleNanos = Timers.nanos(idleTimeout);
    }

    /**
     * A connection that has room, if there is one.
     *
     * @param evenIdle false after one was found closed, when the others that have lain idle probably are too
     */
    @Nullable
    Pooled take(Key key, RealCall call, boolean evenIdle) {
        checkOpen();
        OriginPool pool = pools.get(key);
        return pool == null ? null : pool.take(call, evenIdle);
    }

    /** While a connection that may speak HTTP/2 is being opened, this waits for that, and shares it or its failure. */
    Pooled open(Key key, RealCall call, Opener<Route> opener) throws FetchException {
        Pooled shared = take(key, call, false);
        OriginPool pool = pools.get(key);
        if (shared == null && pool != null && key.http2() && !pool.speaksHttp1) {
            if (pool.opening > 0 && pool.withRoom.isEmpty()) {
                pool.awaitNextOpening(call);
            }
            Pooled newest = pool.withRoom.peekLast();
            if (newest != null) {
                newest.awaitOpening(call);
            }
            shared = take(key, call, true);
        }
        return shared != null ? shared : openOwn(key, opener);
    }

    /** Opens one connection, unless there is one, busy or not. */
    void ensureOne(Key key, RealCall call, Opener<Route> opener) throws FetchException {
        for (OriginPool pool = pools.get(key); pool != null; pool = pools.get(key)) {
            if (pool.members > 0) {
                return;
            }
            NetworkWait.await(call.time(), pool.opened.place(), Long.MAX_VALUE);
            pool.shareNetworkFault();
        }
        giveBack(openOwn(key, opener), true);
    }

    Pooled openOwn(Key key, Opener<Route> opener) throws FetchException {
        checkOpen();
        OriginPool pool = pools.computeIfAbsent(key, OriginPool::new);
        FetchException failure = null;
        pool.opening++;
        try {
            Pooled pooled = new Pooled(pool, opener.open());
            pool.adopt(pooled);
            counter.opened(key.origin().host());
            if (closed) {
                pooled.close();
                checkOpen();
            }
            return pooled;
        } catch (FetchException e) {
            failure = e;
            throw e;
        } finally {
            pool.failure = failure;
            pool.opening--;
            pool.openingsEnded++;
            pool.opened.wakeAll();
            pool.forgetIfUnused();
        }
    }

    void giveBack(Pooled pooled, boolean reusable) {
        pooled.users--;
        pooled.retired |= !reusable;
        if (!pooled.retired && pooled.connection().isOpen()) {
            pooled.pool.list(pooled);
            if (pooled.users == 0) {
                pooled.idleSince = Hub.currentEnvironment().nanoTime();
                idleByAge.add(pooled);
                if (!sweepDue) {
                    sweep();
                }
            }
        } else if (pooled.users == 0) {
            pooled.close();
        } else {
            pooled.pool.unlist(pooled);
        }
        if (draining && !isInUse()) {
            close();
        }
    }

    /** Whether some response has yet to be read or closed. */
    public boolean isInUse() {
        return open.size() > idleByAge.size();
    }

    /** Thread-safe, but the answer may be stale. */
    public int idleCount() {
        return idleByAge.size();
    }

    public void closeOldestIdle() {
        Pooled oldest = idleByAge.first();
        if (oldest != null) {
            oldest.close();
        }
    }

    /** Has the caller's hub watch the connections, in place of one that has ended. */
    public void moveHere() {
        List.copyOf(open).forEach(pooled -> pooled.connection().moveHere());
        sweep();
    }

    /** Closes the pool once its last response is closed. */
    public void closeWhenUnused() {
        draining = true;
        if (!isInUse()) {
            close();
        }
    }

    public void close() {
        closed = true;
        List.copyOf(open).forEach(Pooled::close);
        jetty.stop();
    }

    private void checkOpen() {
        if (closed) {
            throw new FetcherClosedException();
        }
    }

    /** Closes what has been idle for too long, and comes back for the next. */
    private void sweep() {
        sweepDue = true;
        for (Pooled oldest = idleByAge.first(); oldest != null; oldest = idleByAge.first()) {
            long left = idleNanos - (Hub.currentEnvironment().nanoTime() - oldest.idleSince);
            if (left > 0) {
                jetty.schedule(this::sweep, left);
                return;
            }
            oldest.close();
        }
        sweepDue = false;
    }

    /** A connection, and how many exchanges use it. */
    final class Pooled extends Ring.Node {
        private final OriginPool pool;
        private final Route route;
        private int users = 1;
        private boolean listed;
        private boolean retired;
        private long idleSince;

        private Pooled(OriginPool pool, Route route) {
            this.pool = pool;
            this.route = route;
        }

        Route route() {
            return route;
        }

        HttpConnection connection() {
            return route.connection();
        }

        /** One that is too slow to open takes no more requests, so that the next tries a new one. */
        void awaitOpening(RealCall call) throws FetchException {
            try {
                ConnectAttempt.of(call).awaitOpening(connection());
            } catch (FetchException timedOut) {
                retired = true;
                pool.unlist(this);
                if (users == 0) {
                    close();
                }
                throw timedOut;
            }
        }

        private boolean hasRoom() {
            return connection().isOpen() && users < connection().capacity();
        }

        /** A request that crosses the server's close on the way is lost, and may not be safe to repeat. */
        private boolean isAboutToExpire() {
            Duration timeout = connection().keepAliveTimeout();
            if (timeout == null) {
                return false;
            }
            long margin = Math.min(KEEP_ALIVE_MARGIN_NANOS, timeout.toNanos() / 2);
            return Hub.currentEnvironment().nanoTime() - idleSince >= timeout.toNanos() - margin;
        }

        private void close() {
            forget();
            connection().close();
        }

        private void forget() {
            if (open.remove(this)) {
                counter.closed(pool.key.origin().host());
                idleByAge.remove(this);
                pool.unlist(this);
                pool.members--;
                pool.forgetIfUnused();
            }
        }
    }

    /** The connections to one server. */
    private final class OriginPool {
        final Key key;
        final ArrayDeque<Pooled> withRoom = new ArrayDeque<>(2);
        final WaitQueue opened = WaitQueue.external("a connection that it may share");
        int members;
        int opening;
        long openingsEnded;
        /** Of the last opening to end. */
        @Nullable
        FetchException failure;

        boolean speaksHttp1;

        OriginPool(Key key) {
            this.key = key;
        }

        /** The other request may have a longer limit, or none, so this gives up on it at the caller's own. */
        void awaitNextOpening(RealCall call) throws FetchException {
            long left = Timers.nanos(
                    call.fetch().timeouts().untilHead(call.request()).connect());
            long before = openingsEnded;
            while (openingsEnded == before && left > 0) {
                left -= NetworkWait.await(call.time(), opened.place(), left);
            }
            if (openingsEnded > before) {
                shareNetworkFault();
            }
        }

        void shareNetworkFault() throws FetchException {
            if (withRoom.isEmpty() && failure != null && failure.isNetworkFault()) {
                throw new FetchException(failure.code(), String.valueOf(failure.getMessage()), failure.getCause());
            }
        }

        void adopt(Pooled pooled) {
            open.add(pooled);
            members++;
            speaksHttp1 = !pooled.connection().isHttp2();
            pooled.connection().whenClosed(pooled::forget);
            if (pooled.connection().capacity() > 1) {
                list(pooled);
            }
        }

        /** The one that was used last, since a server is least likely to have closed that. */
        @Nullable
        Pooled take(RealCall call, boolean evenIdle) {
            for (Pooled last = withRoom.peekLast(); last != null; last = withRoom.peekLast()) {
                if (last.connection().opening() != null) {
                    return null;
                }
                if (last.hasRoom() && !last.isAboutToExpire()) {
                    boolean allowed = (last.route.isPublic() || !call.publicOnly()) && (evenIdle || !speaksHttp1);
                    return allowed ? use(last) : null;
                }
                unlist(last);
                if (last.users == 0) {
                    last.close();
                }
            }
            return null;
        }

        Pooled use(Pooled pooled) {
            idleByAge.remove(pooled);
            if (++pooled.users >= pooled.connection().capacity()) {
                unlist(pooled);
            }
            return pooled;
        }

        void list(Pooled pooled) {
            if (!pooled.listed) {
                pooled.listed = true;
                withRoom.add(pooled);
            }
        }

        void unlist(Pooled pooled) {
            if (pooled.listed) {
                pooled.listed = false;
                withRoom.removeLastOccurrence(pooled);
            }
        }

        void forgetIfUnused() {
            if (members == 0 && opening == 0) {
                pools.remove(key, this);
            }
        }
    }
}

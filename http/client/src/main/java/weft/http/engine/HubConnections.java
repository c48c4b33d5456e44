package weft.http.engine;

import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.connect.ConnectSettings;
import weft.http.connect.ConnectionPool;
import weft.http.connect.Connector;
import weft.http.connect.OutageDetector;
import weft.http.connect.Pauses;
import weft.http.connect.RequestSender;
import weft.http.connect.UnattendedExchanges;
import weft.http.wire.JettyOnHub;

/** A fetcher's connections on one hub, with all that opens and drives them. They can go on to another hub together. */
final class HubConnections {
    private final JettyOnHub jetty = new JettyOnHub();
    private final UnattendedExchanges unattended = new UnattendedExchanges(jetty);
    private final ConnectionPool pool;
    private final OutageDetector outages;
    private final RequestSender sender;

    HubConnections(ConnectSettings settings, Pauses pauses, ConnectionPool.Census census) {
        Connector connector = new Connector(settings, jetty);
        this.pool = new ConnectionPool(settings.timeouts().usual().idle(), jetty, census);
        this.outages = new OutageDetector(connector::canReach, pauses, OutageDetector.OutagePolicy.DEFAULT);
        this.sender = new RequestSender(settings.timeouts(), pool, jetty, connector, outages, unattended);
    }

    /** Makes the caller's hub their home, and drops those that their servers have closed meanwhile. */
    void start(Runnable whenHomeless) {
        jetty.start(pool::moveHere, whenHomeless);
        unattended.resume();
    }

    RealReply send(RealCall call) throws FetchException {
        return sender.send(call);
    }

    void preconnect(RealCall call) throws FetchException {
        sender.preconnect(call);
    }

    /** For their home; or for whoever has them while they have none. */
    boolean isInUse() {
        return pool.isInUse();
    }

    /** For their home. */
    void closeWhenUnused() {
        pool.closeWhenUnused();
    }

    /** For whoever has them while they have no home. */
    void closeHomeless() {
        jetty.runHomeless(pool::close);
    }

    // The rest is for any thread.

    boolean isWaitingForNetwork() {
        return outages.isPaused();
    }

    int idleCount() {
        return pool.idleCount();
    }

    void closeOldestIdle() {
        jetty.post(pool::closeOldestIdle);
    }

    void close() {
        jetty.post(pool::close);
    }
}

package weft.http.engine;

import weft.http.connect.ConnectSettings;
import weft.http.connect.ConnectionPool;
import weft.http.connect.Connector;
import weft.http.connect.OutageDetector;
import weft.http.connect.RequestSender;
import weft.http.connect.UnattendedExchanges;
import weft.http.wire.JettyOnHub;

/** A fetcher's connections on one hub, with all that opens and drives them. They can move to another hub together. */
record HubConnections(
        JettyOnHub jetty,
        ConnectionPool pool,
        UnattendedExchanges unattended,
        OutageDetector outages,
        RequestSender sender) {
    static HubConnections create(ConnectSettings settings, ConnectionPool.ConnectionCounter counter) {
        JettyOnHub jetty = new JettyOnHub();
        Connector connector = new Connector(settings, jetty);
        ConnectionPool pool = new ConnectionPool(settings.timeouts().usual().idle(), jetty, counter);
        UnattendedExchanges unattended = new UnattendedExchanges(jetty);
        OutageDetector outages = new OutageDetector(connector::canReach, OutageDetector.OutagePolicy.DEFAULT);
        return new HubConnections(
                jetty, pool, unattended, outages, new RequestSender(pool, jetty, connector, outages, unattended));
    }

    /** Attaches them to the caller's hub, and drops those that their servers have closed meanwhile. */
    void attach(Runnable whenHubEnds) {
        jetty.attach(pool::moveHere, whenHubEnds);
        unattended.resume();
    }

    /** Call only while no hub runs them. */
    void closeDetached() {
        jetty.runDetached(pool::close);
    }

    /** Thread-safe. */
    void close() {
        jetty.post(pool::close);
    }
}

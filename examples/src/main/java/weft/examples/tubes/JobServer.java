package weft.examples.tubes;

import java.net.Socket;
import weft.Weft;

/** The jobs, and the tasklet that minds their times. Make it in a tasklet. */
public final class JobServer {
    private final Broker broker = new Broker();

    public JobServer() {
        Weft.spawnDaemon(broker.alarms::ring).named("alarms");
    }

    /** Returns when the client has left, and closes the socket. */
    public void serve(Socket client) {
        Session.serve(client, broker);
    }
}

package weft.http.jetty;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLEngine;
import org.eclipse.jetty.io.EndPoint;
import weft.http.url.Url;
import weft.hub.Descriptor;
import weft.hub.Hub;

/**
 * Has Jetty speak HTTP and TLS over sockets that it is given. Queueing, pooling, time-outs, redirects and decoding are left
 * to the caller's tasklet, where a kill can reach them. What a run does not use, it does not load.
 */
public final class JettyOnHub {
    private final Hub hub;
    private final Pump pump;
    private final Buffers buffers = new Buffers();
    private final ReceiveWindow.Allowance windows = new ReceiveWindow.Allowance();

    /** {@code cleanUp} runs in Jetty's tasklet, after {@link #stop} or at the end of the hub. */
    public JettyOnHub(Hub hub, Runnable cleanUp) {
        this.hub = hub;
        this.pump = new Pump(hub);
        hub.spawnService(() -> {
            try {
                pump.pump();
            } finally {
                cleanUp.run();
            }
        });
    }

    public void stop() {
        pump.finish();
    }

    /** Runs the task in Jetty's tasklet, after the delay. */
    public void schedule(Runnable task, long nanos) {
        pump.schedule(task, nanos, TimeUnit.NANOSECONDS);
    }

    public Link open(Url origin, SocketChannel channel, Descriptor descriptor) throws IOException {
        HubEndPoint socket = new HubEndPoint(hub, pump, channel, descriptor);
        return opened(socket, new Http1Link(socket, socket, origin, buffers));
    }

    /** Takes over from a finished handshake, and the bytes that were read past its end. */
    public Link openSecure(
            Url origin, SocketChannel channel, Descriptor descriptor, SSLEngine engine, ByteBuffer unread)
            throws IOException {
        HubEndPoint socket = new HubEndPoint(hub, pump, channel, descriptor);
        EndPoint secured = TlsConnection.on(socket, engine, unread, buffers);
        if (!"h2".equals(engine.getApplicationProtocol())) {
            return opened(socket, new Http1Link(socket, secured, origin, buffers));
        }
        Http2Link link = new Http2Link(socket, secured, origin, buffers, windows);
        opened(socket, link).greet();
        return link;
    }

    private static <L extends Link> L opened(HubEndPoint socket, L link) {
        socket.whenFailed(link::abort);
        socket.onOpen();
        socket.execute(socket.getConnection()::onOpen);
        return link;
    }
}

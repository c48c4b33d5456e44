package weft.http.jetty;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import javax.net.ssl.SSLEngine;
import org.eclipse.jetty.io.EndPoint;
import org.jspecify.annotations.Nullable;
import weft.http.url.Url;
import weft.hub.Descriptor;
import weft.hub.Hub;

/**
 * Has Jetty speak HTTP and TLS over sockets that it is given. Queueing, pooling, time-outs, redirects and decoding are left
 * to the caller's tasklet, where a kill can reach them. What a run does not use, it does not load.
 */
public final class JettyOnHub {
    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})|%00");

    private final Hub hub;
    private final Pump pump;
    private final Buffers buffers = new Buffers();
    private @Nullable Http2Client http2;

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

    /** Jetty's client decodes each path that it sends, and fails on a stray percent sign that browsers pass on. */
    public static boolean suitsHttp2(Url url) {
        return !url.path().contains("%") || !STRAY_PERCENT.matcher(url.path()).find();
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
        return opened(socket, http1(socket, socket, origin));
    }

    /** Takes over from a finished handshake, and the bytes that were read past its end. May switch. */
    public Link openSecure(
            Url origin, SocketChannel channel, Descriptor descriptor, SSLEngine engine, ByteBuffer unread)
            throws IOException {
        HubEndPoint socket = new HubEndPoint(hub, pump, channel, descriptor);
        EndPoint secured = TlsConnection.on(socket, engine, unread, buffers, pump);
        if (!"h2".equals(engine.getApplicationProtocol())) {
            return opened(socket, http1(socket, secured, origin));
        }
        http2 = http2 == null ? new Http2Client(pump, buffers) : http2;
        return opened(socket, http2.open(socket, secured, origin));
    }

    private Link http1(HubEndPoint socket, EndPoint endPoint, Url origin) {
        Http1Link link = new Http1Link(socket, endPoint, origin, pump, buffers);
        endPoint.setConnection(link.connection());
        return link;
    }

    private Link opened(HubEndPoint socket, Link link) {
        socket.onOpen();
        pump.execute(socket.getConnection()::onOpen);
        return link;
    }
}

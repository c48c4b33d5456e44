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
    private final HubExecutor executor;
    private final BufferPool buffers = new BufferPool();
    private final ReceiveWindow.Allowance windows = new ReceiveWindow.Allowance();

    /** {@code cleanUp} runs in Jetty's tasklet, after {@connection #stop} or at the end of the hub. */
    public JettyOnHub(Hub hub, Runnable cleanUp) {
        this.hub = hub;
        this.executor = new HubExecutor(hub);
        hub.spawnService(() -> {
            try {
                executor.runTasks();
            } finally {
                cleanUp.run();
            }
        });
    }

    public void stop() {
        executor.finish();
    }

    /** Runs the task in Jetty's tasklet, after the delay. */
    public void schedule(Runnable task, long nanos) {
        executor.schedule(task, nanos, TimeUnit.NANOSECONDS);
    }

    public HttpConnection open(Url origin, SocketChannel channel, Descriptor descriptor) throws IOException {
        HubEndPoint socket = new HubEndPoint(hub, executor, channel, descriptor);
        return opened(socket, new Http1Connection(socket, socket, origin, buffers));
    }

    /** Takes over from a finished handshake, and the bytes that were read past its end. */
    public HttpConnection openSecure(
            Url origin, SocketChannel channel, Descriptor descriptor, SSLEngine engine, ByteBuffer unread)
            throws IOException {
        HubEndPoint socket = new HubEndPoint(hub, executor, channel, descriptor);
        EndPoint secured = TlsConnection.on(socket, engine, unread, buffers);
        if (!"h2".equals(engine.getApplicationProtocol())) {
            return opened(socket, new Http1Connection(socket, secured, origin, buffers));
        }
        Http2Connection connection = new Http2Connection(socket, secured, origin, buffers, windows);
        opened(socket, connection).greet();
        return connection;
    }

    private static <L extends HttpConnection> L opened(HubEndPoint socket, L connection) {
        socket.whenFailed(connection::abort);
        socket.onOpen();
        socket.execute(socket.getConnection()::onOpen);
        return connection;
    }
}

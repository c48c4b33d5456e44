package weft.net;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.net.ServerSocketFactory;
import javax.net.SocketFactory;

/** Makes sockets of one make, and closes them all at the end. */
final class Sockets implements AutoCloseable {
    static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

    /** The two ends of a connection. */
    record Pair(Socket client, Socket peer) {}

    private final SocketFactory clients;
    private final ServerSocketFactory servers;
    private final Queue<Closeable> opened = new ConcurrentLinkedQueue<>();

    private Sockets(SocketFactory clients, ServerSocketFactory servers) {
        this.clients = clients;
        this.servers = servers;
    }

    /** The JDK's, unless Weft is installed. */
    static Sockets byDefault() {
        return new Sockets(SocketFactory.getDefault(), ServerSocketFactory.getDefault());
    }

    static Sockets cooperative() {
        return new Sockets(CooperativeSockets.factory(), CooperativeSockets.serverFactory());
    }

    Socket unconnected() throws IOException {
        return track(clients.createSocket());
    }

    ServerSocket unbound() throws IOException {
        return track(servers.createServerSocket());
    }

    ServerSocket listen(InetAddress address, int port) throws IOException {
        return track(servers.createServerSocket(port, 1, address));
    }

    Pair connect(ServerSocket server) throws IOException {
        return new Pair(
                track(clients.createSocket(server.getInetAddress(), server.getLocalPort())), track(server.accept()));
    }

    Pair connect() throws IOException {
        return connect(listen(LOOPBACK, 0));
    }

    /** An address whose backlog is full, so that a connect to it blocks. */
    SocketAddress unresponsive() throws IOException {
        SocketAddress address = listen(LOOPBACK, 0).getLocalSocketAddress();
        try {
            while (true) {
                unconnected().connect(address, 200);
            }
        } catch (SocketTimeoutException _) {
            return address;
        }
    }

    @Override
    public void close() throws IOException {
        for (Closeable socket : opened) {
            socket.close();
        }
    }

    private <T extends Closeable> T track(T socket) {
        opened.add(socket);
        return socket;
    }
}

package weft.net;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.Objects;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/** Mirrors {@link Socket}'s constructors. */
final class ClientFactory extends SocketFactory {
    static final ClientFactory INSTANCE = new ClientFactory();

    private ClientFactory() {}

    @Override
    public Socket createSocket() throws SocketException {
        return new CooperativeSocket();
    }

    @Override
    public Socket createSocket(@Nullable String host, int port) throws IOException {
        return connect(resolve(host, port), null);
    }

    @Override
    public Socket createSocket(@Nullable String host, int port, @Nullable InetAddress localHost, int localPort)
            throws IOException {
        return connect(resolve(host, port), new InetSocketAddress(localHost, localPort));
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return connect(new InetSocketAddress(Objects.requireNonNull(host), port), null);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, @Nullable InetAddress localHost, int localPort)
            throws IOException {
        return connect(
                new InetSocketAddress(Objects.requireNonNull(host), port), new InetSocketAddress(localHost, localPort));
    }

    private static InetSocketAddress resolve(@Nullable String host, int port) {
        return host == null
                ? new InetSocketAddress(InetAddress.getLoopbackAddress(), port)
                : new InetSocketAddress(host, port);
    }

    private Socket connect(InetSocketAddress remote, @Nullable InetSocketAddress local) throws IOException {
        Socket socket = createSocket();
        try {
            if (local != null) {
                socket.bind(local);
            }
            socket.connect(remote);
            return socket;
        } catch (Throwable failure) {
            socket.close();
            throw failure;
        }
    }

    private static final class CooperativeSocket extends Socket {
        CooperativeSocket() throws SocketException {
            super(new ClientSocketImpl(true));
        }
    }
}

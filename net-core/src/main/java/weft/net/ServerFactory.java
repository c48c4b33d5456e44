package weft.net;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import javax.net.ServerSocketFactory;
import org.jspecify.annotations.Nullable;

/** Mirrors {@link ServerSocket}'s constructors. */
final class ServerFactory extends ServerSocketFactory {
    static final ServerFactory INSTANCE = new ServerFactory();

    private static final int DEFAULT_BACKLOG = 0;

    private ServerFactory() {}

    @Override
    public ServerSocket createServerSocket() {
        return new CooperativeServerSocket();
    }

    @Override
    public ServerSocket createServerSocket(int port) throws IOException {
        return createServerSocket(port, DEFAULT_BACKLOG, null);
    }

    @Override
    public ServerSocket createServerSocket(int port, int backlog) throws IOException {
        return createServerSocket(port, backlog, null);
    }

    @Override
    public ServerSocket createServerSocket(int port, int backlog, @Nullable InetAddress address) throws IOException {
        ServerSocket socket = createServerSocket();
        try {
            socket.bind(new InetSocketAddress(address, port), backlog);
            return socket;
        } catch (Throwable failure) {
            socket.close();
            throw failure;
        }
    }

    private static final class CooperativeServerSocket extends ServerSocket {
        CooperativeServerSocket() {
            super(new ServerSocketImpl());
        }

        /** The inherited method would ask the JVM-wide factory for the new socket, and that may not be ours. */
        @Override
        public Socket accept() throws IOException {
            if (isClosed()) {
                throw new SocketException("Socket is closed");
            }
            if (!isBound()) {
                throw new SocketException("Socket is not bound yet");
            }
            Socket socket = ClientFactory.INSTANCE.createSocket();
            implAccept(socket);
            return socket;
        }
    }
}

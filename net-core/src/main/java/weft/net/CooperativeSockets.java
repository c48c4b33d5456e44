package weft.net;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import javax.net.ServerSocketFactory;
import javax.net.SocketFactory;

/**
 * Ordinary {@link Socket}s and {@link ServerSocket}s that, in a tasklet, wait on the hub's own selector. They work on
 * any other thread too, and can move between threads and hubs.
 */
public final class CooperativeSockets {
    private static boolean installed;

    private CooperativeSockets() {}

    /**
     * Makes every {@code Socket} and {@code ServerSocket} that the JVM creates from now on cooperative, and so every
     * library built on them. Call it first thing: an {@code SSLServerSocket} made earlier can no longer accept. A second
     * call does nothing.
     *
     * @throws IllegalStateException if something else has set the JVM's socket factories
     */
    @SuppressWarnings("deprecation") // There is no other way to reach the sockets of unmodified code.
    public static synchronized void install() {
        if (installed) {
            return;
        }
        try {
            // In this order, because a server socket asks the client factory for the sockets that it accepts.
            Socket.setSocketImplFactory(() -> new ClientSocketImpl(!SocksRoute.callerAskedForNoProxy()));
            ServerSocket.setSocketFactory(ServerSocketImpl::new);
        } catch (IOException e) {
            throw new IllegalStateException(
                    "Cannot install cooperative sockets: something else has set this JVM's SocketImplFactory."
                            + " Pass CooperativeSockets.factory() to your clients instead",
                    e);
        }
        installed = true;
    }

    /** Makes cooperative client sockets, with or without {@link #install}. */
    public static SocketFactory factory() {
        return ClientFactory.INSTANCE;
    }

    /** Makes cooperative server sockets, with or without {@link #install}. What they accept is cooperative too. */
    public static ServerSocketFactory serverFactory() {
        return ServerFactory.INSTANCE;
    }
}

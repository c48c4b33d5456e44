package weft.net;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketImpl;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Readiness;
import weft.sandbox.Sandbox;

/** A cooperative listening socket. */
final class ServerSocketImpl extends ChannelSocketImpl<ServerSocketChannel> {
    /** TCP keeps these bits of IP_TOS for itself. */
    private static final int ECN_BITS = 3;

    private final Lock acceptTurn = new ReentrantLock();
    private volatile @Nullable InetSocketAddress requested;
    /** A server channel has no IP_TOS, so it is kept here, for the accepted sockets to inherit. */
    private volatile int typeOfService;

    @Override
    ServerSocketChannel openChannel() throws IOException {
        return Hub.currentEnvironment().transport().openServerSocketChannel();
    }

    @Override
    void checkOpen() throws SocketException {
        if (!handle().isOpen()) {
            throw Handle.closed();
        }
    }

    /** A channel binds and listens in one call, so this waits for {@link #listen}, which always follows. */
    @Override
    protected void bind(InetAddress host, int port) {
        requested = new InetSocketAddress(host, port);
    }

    @Override
    protected void listen(int backlog) throws IOException {
        InetSocketAddress local = Objects.requireNonNull(requested);
        bindChannel(local.getAddress(), channel -> channel.bind(local, backlog));
    }

    @Override
    protected void accept(SocketImpl target) throws IOException {
        if (!(target instanceof ClientSocketImpl client)) {
            throw new IOException("A cooperative server socket cannot accept with " + target.getClass());
        }
        try {
            client.accepted(nextConnection());
        } catch (IOException e) {
            // The usual accept loop swallows this, and would keep its simulated host from ever stopping.
            Fiber fiber = Fiber.currentOrNull();
            if (fiber != null && Sandbox.ofCaller() != null) {
                fiber.exitIfCancelled();
            }
            throw e;
        }
        if (typeOfService != 0) {
            client.setOption(StandardSocketOptions.IP_TOS, typeOfService);
        }
    }

    @Override
    protected void close() {
        Handle<ServerSocketChannel> handle = handleIfCreated();
        if (handle != null) {
            handle.closeAndWait(Runnable::run);
        }
    }

    @Override
    protected Set<SocketOption<?>> supportedOptions() {
        Set<SocketOption<?>> options = new HashSet<>();
        options.add(StandardSocketOptions.IP_TOS);
        Handle<ServerSocketChannel> handle = handleIfCreated();
        if (handle != null) {
            options.addAll(handle.channel().supportedOptions());
        }
        return Set.copyOf(options);
    }

    @Override
    protected <T> void setOption(SocketOption<T> option, T value) throws IOException {
        checkSupported(option);
        if (!option.equals(StandardSocketOptions.IP_TOS)) {
            handle().use(channel -> channel.setOption(option, value));
        } else if (value instanceof Integer type && type >= 0 && type <= 255) {
            typeOfService = type & ~ECN_BITS;
        } else {
            throw new IllegalArgumentException(value == null ? "Invalid value 'null'" : "Invalid IP_TOS value");
        }
    }

    @Override
    protected <T> T getOption(SocketOption<T> option) throws IOException {
        checkSupported(option);
        return option.equals(StandardSocketOptions.IP_TOS)
                ? option.type().cast(typeOfService)
                : handle().use(channel -> channel.getOption(option));
    }

    @Override
    protected void connect(SocketAddress address, int timeout) throws SocketException {
        throw notAClient();
    }

    @Override
    protected InputStream getInputStream() throws SocketException {
        throw notAClient();
    }

    @Override
    protected OutputStream getOutputStream() throws SocketException {
        throw notAClient();
    }

    @Override
    protected int available() throws SocketException {
        throw notAClient();
    }

    @Override
    protected void sendUrgentData(int data) throws SocketException {
        throw notAClient();
    }

    private SocketChannel nextConnection() throws IOException {
        Readiness.shareHub();
        SocketDeadline deadline = deadline("Accept");
        deadline.takeTurn(acceptTurn);
        try {
            return handle().retry(SelectionKey.OP_ACCEPT, deadline, ServerSocketChannel::accept);
        } finally {
            acceptTurn.unlock();
        }
    }

    private static SocketException notAClient() {
        return new SocketException("Not a client socket");
    }
}

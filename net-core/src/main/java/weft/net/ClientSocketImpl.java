package weft.net;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketImpl;
import java.net.SocketOption;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weft.hub.Hub;
import weft.hub.Readiness;
import weft.sandbox.Sandbox;

/**
 * A cooperative client socket.
 *
 * <p>Behind a SOCKS proxy it gives up its channel for a {@code tunnel}: the JDK's own SOCKS socket, which yields to the
 * hub through the JDK's poller.
 */
final class ClientSocketImpl extends ChannelSocketImpl<SocketChannel> {
    private interface Setting {
        void applyTo(Socket socket) throws IOException;
    }

    private static volatile @Nullable Set<SocketOption<?>> supported;

    private final boolean mayUseProxy;
    private final Lock connectTurn = new ReentrantLock();
    private final Streams streams = new Streams(this);
    /** The options set before the connect, for a tunnel to take over. Guarded by itself. */
    private final Map<Object, Setting> settings = new LinkedHashMap<>(0);

    private volatile @Nullable Socket tunnel;
    private volatile boolean connected;
    private volatile boolean closed;
    private volatile int lingerSeconds = -1;

    ClientSocketImpl(boolean mayUseProxy) {
        this.mayUseProxy = mayUseProxy;
    }

    @Override
    SocketChannel openChannel() throws IOException {
        return Hub.currentEnvironment().transport().openSocketChannel();
    }

    @Override
    void checkOpen() throws SocketException {
        if (closed) {
            throw Handle.closed();
        }
    }

    /** Takes the place of {@link #create} and {@link #connect} in a socket that a server accepted. */
    void accepted(SocketChannel channel) throws IOException {
        adopt(channel);
        InetSocketAddress remote = (InetSocketAddress) channel.getRemoteAddress();
        established(remote.getAddress(), remote.getPort());
    }

    @Override
    protected void bind(InetAddress host, int port) throws IOException {
        bindChannel(host, channel -> channel.bind(new InetSocketAddress(host, port)));
    }

    @Override
    protected void connect(SocketAddress remote, int timeoutMillis) throws IOException {
        InetSocketAddress target = (InetSocketAddress) remote;
        SocketDeadline deadline = SocketDeadline.of("Connect", timeoutMillis);
        try {
            deadline.takeTurn(connectTurn);
            try {
                if (connected) {
                    throw new SocketException("Already connected");
                }
                if (joinsSimulation()
                        || !mayUseProxy
                        || !SocksRoute.tunnel(target, proxy -> connectThrough(proxy, target, deadline))) {
                    connectDirectly(target, deadline);
                }
            } finally {
                connectTurn.unlock();
            }
        } catch (SocketTimeoutException e) {
            throw e;
        } catch (InterruptedIOException _) { // Socket translates this for its other calls, but not for connect.
            throw new SocketException("Closed by interrupt");
        }
    }

    @Override
    protected InputStream getInputStream() throws IOException {
        return tunnel != null ? TunnelStreams.input(tunnel) : streams.input();
    }

    @Override
    protected OutputStream getOutputStream() throws IOException {
        return tunnel != null ? TunnelStreams.output(tunnel) : streams.output();
    }

    @Override
    protected int available() throws IOException {
        return use(
                socket -> socket.isInputShutdown() ? 0 : socket.getInputStream().available());
    }

    @Override
    protected void shutdownInput() throws IOException {
        apply(Socket::shutdownInput);
        handle().wakeWaiters();
    }

    @Override
    protected void shutdownOutput() throws IOException {
        apply(Socket::shutdownOutput);
        handle().wakeWaiters();
    }

    @Override
    protected boolean supportsUrgentData() {
        return true;
    }

    @Override
    protected void sendUrgentData(int data) throws IOException {
        checkOpen();
        if (!connected) {
            throw new SocketException("Not connected");
        }
        Socket socket = tunnel;
        if (socket != null) {
            socket.sendUrgentData(data);
        } else {
            streams.sendUrgent(data);
        }
    }

    @Override
    protected void close() throws IOException {
        closed = true;
        Socket socket = tunnel;
        if (socket != null) {
            socket.close();
        }
        Handle<SocketChannel> handle = handleIfCreated();
        if (handle != null && handle.isOpen()) {
            Closing.close(handle, connected ? lingerSeconds : -1);
        }
    }

    @Override
    protected Set<SocketOption<?>> supportedOptions() {
        Handle<SocketChannel> handle = handleIfCreated();
        if (supported == null && handle != null) {
            supported = handle.channel().supportedOptions().stream()
                    .filter(option -> !option.name().equals("SO_OOBINLINE")) // Internal to channels.
                    .collect(Collectors.toUnmodifiableSet());
        }
        return supported == null ? Set.of() : supported;
    }

    @Override
    protected <T> void setOption(SocketOption<T> option, T value) throws IOException {
        checkSupported(option);
        set(option, socket -> socket.setOption(option, value));
        if (option.equals(StandardSocketOptions.SO_LINGER)) {
            lingerSeconds = (Integer) value;
        }
    }

    @Override
    protected <T> T getOption(SocketOption<T> option) throws IOException {
        checkSupported(option);
        return use(socket -> socket.getOption(option));
    }

    @Override
    public void setOption(int id, Object value) throws SocketException {
        try {
            if (id == SO_OOBINLINE) {
                set(id, socket -> socket.setOOBInline((Boolean) value));
                return;
            }
            super.setOption(id, value);
            Socket socket = tunnel;
            if (id == SO_TIMEOUT && socket != null) {
                socket.setSoTimeout((Integer) value);
            }
        } catch (IOException e) {
            throw optionFailed(e);
        }
    }

    @Override
    public Object getOption(int id) throws SocketException {
        if (id == SO_LINGER) {
            streams.lingerWasAsked();
        }
        try {
            return id == SO_OOBINLINE ? use(Socket::getOOBInline) : super.getOption(id);
        } catch (IOException e) {
            throw optionFailed(e);
        }
    }

    @Override
    InetSocketAddress localAddress() throws IOException {
        Socket socket = tunnel;
        return socket != null
                ? new InetSocketAddress(socket.getLocalAddress(), Math.max(socket.getLocalPort(), 0))
                : super.localAddress();
    }

    @Override
    protected void listen(int backlog) throws SocketException {
        throw new SocketException("Not a server socket");
    }

    @Override
    protected void accept(SocketImpl target) throws SocketException {
        throw new SocketException("Not a server socket");
    }

    private void connectDirectly(InetSocketAddress target, SocketDeadline deadline) throws IOException {
        if (target.isUnresolved()) {
            throw new UnknownHostException(target.getHostName());
        }
        if (tunnel != null) { // Every proxy failed, and the selector's last resort is to go direct.
            replaceChannel(openChannel());
        }
        Handle<SocketChannel> handle = handle();
        InetAddress host = target.getAddress();
        if (host.isAnyLocalAddress()) {
            host = Sandbox.ofCaller() != null ? InetAddress.getLoopbackAddress() : InetAddress.getLocalHost();
        }
        InetSocketAddress remote = new InetSocketAddress(host, target.getPort());
        Readiness.shareHub();
        if (!handle.use(channel -> channel.connect(remote))) {
            if (!deadline.limited() && Thread.currentThread().isVirtual()) {
                // As in the JDK, this counts as blocking however soon it is over, so a pending interrupt ends it.
                handle.await(Readiness.CONNECTED, deadline.nanosLeft());
            }
            handle.retry(Readiness.CONNECTED, deadline, channel -> channel.finishConnect() ? channel : null);
        }
        established(host, target.getPort());
    }

    private void connectThrough(Proxy proxy, InetSocketAddress target, SocketDeadline deadline) throws IOException {
        Socket socket = new Socket(proxy);
        tunnel = socket;
        try {
            checkOpen();
            handle().close();
            restoreSettings(socket);
            socket.setSoTimeout((Integer) getOption(SO_TIMEOUT));
            socket.connect(target, deadline.millisLeft());
        } catch (IOException e) {
            socket.close();
            throw e;
        }
        established(target.getAddress(), target.getPort());
    }

    /** Returns whether the connection is a simulation's. The socket may be older than that. */
    private boolean joinsSimulation() throws IOException {
        Sandbox sandbox = Sandbox.ofCaller();
        if (sandbox != null && !handle().channel().provider().equals(sandbox.transport())) {
            replaceChannel(sandbox.transport().openSocketChannel());
        }
        return sandbox != null;
    }

    private void replaceChannel(SocketChannel channel) throws IOException {
        adopt(channel);
        tunnel = null;
        if (closed) {
            close();
        }
        apply(this::restoreSettings);
    }

    private void restoreSettings(Socket socket) throws IOException {
        synchronized (settings) {
            for (Setting setting : settings.values()) {
                setting.applyTo(socket);
            }
        }
        if (localport != 0) {
            socket.bind(new InetSocketAddress(address, localport));
        }
    }

    private void established(InetAddress remoteHost, int remotePort) throws IOException {
        address = remoteHost;
        port = remotePort;
        localport = localAddress().getPort();
        connected = true;
    }

    private void set(Object option, Setting setting) throws IOException {
        apply(setting);
        if (!connected) {
            synchronized (settings) {
                settings.put(option, setting);
            }
        }
    }

    private void apply(Setting setting) throws IOException {
        use(socket -> {
            setting.applyTo(socket);
            return socket;
        });
    }

    /** Makes a call that does not block on the tunnel, or else on the channel's own view as a socket. */
    private <R> R use(Handle.Call<Socket, R> call) throws IOException {
        checkOpen();
        Socket socket = tunnel;
        return socket != null ? call.on(socket) : handle().use(channel -> call.on(channel.socket()));
    }
}

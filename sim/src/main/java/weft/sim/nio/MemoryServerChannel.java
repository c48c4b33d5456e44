package weft.sim.nio;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.channels.AlreadyBoundException;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.hub.SimulatedChannel;
import weft.hub.Simulator;
import weft.sim.tcp.Binding;
import weft.sim.tcp.Endpoint;
import weft.sim.tcp.Listener;
import weft.sim.tcp.Node;
import weft.sim.tcp.Settings;

/** A {@link Listener} as a channel that never blocks. Any thread may use it, by way of the hub. */
final class MemoryServerChannel extends ServerSocketChannel implements SimulatedChannel, MemoryKey.Source {
    private static final int DEFAULT_BACKLOG = 50;

    private final MemoryTransport transport;
    private final Node.Life host;
    private final Settings settings = new Settings();
    private volatile @Nullable Listener listener;
    private @Nullable MemoryKey key;

    MemoryServerChannel(MemoryTransport transport, Node.Life host) {
        super(transport);
        this.transport = transport;
        this.host = host;
        settings.set(StandardSocketOptions.SO_REUSEADDR, true);
    }

    @Override
    public Simulator simulator() {
        return transport.simulator;
    }

    @Override
    public int readyOperations() {
        return listener != null && listener.isReady() ? SelectionKey.OP_ACCEPT : 0;
    }

    @Override
    public void registeredAs(MemoryKey registration) {
        key = registration;
    }

    @Override
    public ServerSocketChannel bind(@Nullable SocketAddress local, int backlog) throws IOException {
        listener = simulator().onHub(() -> {
            if (listener != null) {
                throw new AlreadyBoundException();
            }
            Binding binding = Binding.of(host, local, settings.get(StandardSocketOptions.SO_REUSEPORT));
            return new Listener(host.node(), binding, backlog < 1 ? DEFAULT_BACKLOG : backlog, settings, this::changed);
        });
        return this;
    }

    @Override
    public @Nullable SocketChannel accept() throws IOException {
        return simulator().<@Nullable SocketChannel>onHub(() -> {
            host.check();
            Endpoint accepted = Objects.requireNonNull(listener).accept();
            return accepted == null ? null : MemorySocketChannel.accepted(transport, host, accepted);
        });
    }

    @Override
    public @Nullable SocketAddress getLocalAddress() {
        return listener == null ? null : listener.address();
    }

    @Override
    public <T> ServerSocketChannel setOption(SocketOption<T> option, T value) {
        settings.set(option, value);
        return this;
    }

    @Override
    public <T> T getOption(SocketOption<T> option) {
        return settings.get(option);
    }

    @Override
    public Set<SocketOption<?>> supportedOptions() {
        return SupportedOptions.SERVER;
    }

    @Override
    public ServerSocket socket() {
        throw new UnsupportedOperationException("A simulated server channel has no view as a socket");
    }

    @Override
    protected void implCloseSelectableChannel() {
        if (listener != null) {
            simulator().post(listener::close);
        }
    }

    @Override
    protected void implConfigureBlocking(boolean block) {}

    private void changed() {
        if (key != null) {
            key.changed();
        }
    }
}

package weft.sim.nio;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.channels.AlreadyBoundException;
import java.nio.channels.NotYetBoundException;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.sim.tcp.Binding;
import weft.sim.tcp.Endpoint;
import weft.sim.tcp.Listener;
import weft.sim.tcp.Node;
import weft.sim.tcp.Settings;

/** A {@link Listener} as a channel. */
final class MemoryServerChannel extends ServerSocketChannel implements MemoryKey.Source {
    private static final int DEFAULT_BACKLOG = 50;

    private final Gate gate;
    private final Settings settings = new Settings();
    private @Nullable Listener listener;
    private @Nullable ServerSocket view;

    MemoryServerChannel(MemoryTransport transport, Node.Life host) {
        super(transport);
        gate = new Gate(transport, host, this, true);
        settings.set(StandardSocketOptions.SO_REUSEADDR, true);
    }

    @Override
    public Gate gate() {
        return gate;
    }

    @Override
    public int readyOperations() {
        return listener != null && listener.isReady() ? SelectionKey.OP_ACCEPT : 0;
    }

    @Override
    public ServerSocketChannel bind(@Nullable SocketAddress local, int backlog) throws IOException {
        gate.enter("ServerSocketChannel.bind");
        if (listener != null) {
            throw new AlreadyBoundException();
        }
        Node node = gate.host.node();
        if (Addresses.local(local).getPort() != 0) {
            gate.transport.postponeInitialiser();
        }
        Binding binding = Binding.tcp(node, gate.transport.addressToBind(local), settings);
        listener = new Listener(node, binding, backlog < 1 ? DEFAULT_BACKLOG : backlog, settings, gate::changed);
        return this;
    }

    @Override
    public @Nullable SocketChannel accept() throws IOException {
        return accept(MemoryTransport.NEVER);
    }

    @Override
    public @Nullable SocketAddress getLocalAddress() throws IOException {
        gate.checkOpen();
        return local();
    }

    @Override
    public <T> ServerSocketChannel setOption(SocketOption<T> option, T value) throws IOException {
        SupportedOptions.check(this, option);
        gate.admit("ServerSocketChannel.setOption");
        settings.set(option, value);
        return this;
    }

    @Override
    public <T> T getOption(SocketOption<T> option) throws IOException {
        SupportedOptions.check(this, option);
        gate.checkOpen();
        return settings.get(option);
    }

    @Override
    public Set<SocketOption<?>> supportedOptions() {
        return gate.transport.options.server();
    }

    @Override
    public ServerSocket socket() {
        if (view == null) {
            try {
                view = new ServerSocketView(this);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return view;
    }

    @Override
    @SuppressWarnings("EqualsHashCode") // Equality is identity.
    public int hashCode() {
        return gate.hash;
    }

    @Override
    public String toString() {
        return "ServerSocketChannel[" + (listener == null ? "unbound" : listener.address()) + "]";
    }

    @Override
    protected void implCloseSelectableChannel() {
        if (listener != null && gate.transport.callerIsInside()) {
            listener.close();
        }
    }

    @Override
    protected void implConfigureBlocking(boolean block) {}

    /** It is known after a close too. */
    @Nullable
    InetSocketAddress local() {
        return listener == null ? null : listener.address();
    }

    /** Returns null once the deadline has passed. */
    @Nullable
    SocketChannel accept(long deadline) throws IOException {
        gate.begin("ServerSocketChannel.accept");
        Listener bound = listener;
        if (bound == null) {
            throw new NotYetBoundException();
        }
        do {
            Endpoint accepted = bound.accept();
            if (accepted != null) {
                return MemorySocketChannel.accepted(gate.transport, gate.host, accepted);
            }
        } while (gate.awaitChange(deadline));
        return null;
    }
}

package weft.sim.nio;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.AlreadyBoundException;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.ConnectionPendingException;
import java.nio.channels.NoConnectionPendingException;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.sim.tcp.Binding;
import weft.sim.tcp.Endpoint;
import weft.sim.tcp.Node;
import weft.sim.tcp.Settings;

/** An {@link Endpoint} as a channel. */
final class MemorySocketChannel extends SocketChannel implements MemoryKey.Source {
    final Settings settings;

    private final Gate gate;
    private final Gate.Writer writer = this::writeWhatFits;
    private @Nullable Binding binding;
    private @Nullable Endpoint endpoint;
    private @Nullable Socket view;
    private boolean connected;
    private boolean inputShutDown;
    private boolean outputShutDown;
    private boolean wasReset;

    MemorySocketChannel(MemoryTransport transport, Node.Life host, Settings settings) {
        super(transport);
        this.gate = new Gate(transport, host, this, true);
        this.settings = settings;
    }

    static MemorySocketChannel accepted(MemoryTransport transport, Node.Life host, Endpoint endpoint) {
        MemorySocketChannel channel = new MemorySocketChannel(transport, host, endpoint.settings());
        channel.attach(endpoint);
        channel.connected = true;
        return channel;
    }

    @Override
    public Gate gate() {
        return gate;
    }

    @Override
    public int readyOperations() {
        Endpoint end = endpoint;
        if (end == null || end.isConnecting()) {
            return 0;
        }
        if (!connected) {
            return end.isRefused() ? validOps() : SelectionKey.OP_CONNECT;
        }
        return (end.isReadable() || inputShutDown ? SelectionKey.OP_READ : 0)
                | (end.isWritable() ? SelectionKey.OP_WRITE : 0);
    }

    @Override
    public SocketChannel bind(@Nullable SocketAddress local) throws IOException {
        gate.enter("SocketChannel.bind");
        if (isConnectionPending()) {
            throw new ConnectionPendingException();
        }
        if (local() != null) {
            throw new AlreadyBoundException();
        }
        binding = Binding.tcp(gate.host.node(), gate.transport.addressToBind(local), settings);
        return this;
    }

    @Override
    public boolean connect(SocketAddress remote) throws IOException {
        return connect(remote, MemoryTransport.NEVER);
    }

    @Override
    public boolean finishConnect() throws IOException {
        gate.begin("SocketChannel.finishConnect");
        if (endpoint == null) {
            throw new NoConnectionPendingException();
        }
        return connected || finishConnect(endpoint, MemoryTransport.NEVER);
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        return (int) read(new ByteBuffer[] {into}, MemoryTransport.NEVER);
    }

    @Override
    public long read(ByteBuffer[] buffers, int offset, int length) throws IOException {
        return read(Buffers.range(buffers, offset, length), MemoryTransport.NEVER);
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
        return (int) write(new ByteBuffer[] {from}, 0, 1);
    }

    @Override
    public long write(ByteBuffer[] buffers, int offset, int length) throws IOException {
        return gate.write("SocketChannel.write", Buffers.range(buffers, offset, length), writer);
    }

    @Override
    public SocketChannel shutdownInput() throws IOException {
        gate.admit("SocketChannel.shutdownInput");
        var _ = connection();
        inputShutDown = true;
        gate.changed();
        return this;
    }

    @Override
    public SocketChannel shutdownOutput() throws IOException {
        gate.enter("SocketChannel.shutdownOutput");
        connection().shutDownOutput();
        outputShutDown = true;
        return this;
    }

    @Override
    public boolean isConnected() {
        return connected && isOpen();
    }

    @Override
    public boolean isConnectionPending() {
        return endpoint != null && !connected && isOpen();
    }

    @Override
    public @Nullable SocketAddress getLocalAddress() throws IOException {
        gate.checkOpen();
        return local();
    }

    @Override
    public @Nullable SocketAddress getRemoteAddress() throws IOException {
        gate.checkOpen();
        return remote();
    }

    @Override
    public <T> SocketChannel setOption(SocketOption<T> option, T value) throws IOException {
        SupportedOptions.check(this, option);
        gate.admit("SocketChannel.setOption");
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
        return gate.transport.options.client();
    }

    @Override
    public Socket socket() {
        if (view == null) {
            try {
                view = new SocketView(this);
            } catch (SocketException e) {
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
        return "SocketChannel[" + (endpoint == null ? "unconnected" : "local=" + local() + " remote=" + remote()) + "]";
    }

    @Override
    protected void implCloseSelectableChannel() {
        if (!gate.transport.callerIsInside()) {
            return;
        }
        if (endpoint != null) {
            endpoint.close(settings.get(StandardSocketOptions.SO_LINGER) == 0);
        } else if (binding != null) {
            binding.release();
        }
    }

    @Override
    protected void implConfigureBlocking(boolean block) {}

    /** It is known after a close too, as is {@link #remote}. */
    @Nullable
    InetSocketAddress local() {
        if (endpoint != null) {
            return endpoint.local();
        }
        return binding == null ? null : binding.address();
    }

    @Nullable
    InetSocketAddress remote() {
        return endpoint == null ? null : endpoint.remote();
    }

    boolean isInputShutDown() {
        return inputShutDown;
    }

    boolean isOutputShutDown() {
        return outputShutDown;
    }

    int available() throws IOException {
        gate.enter("InputStream.available");
        return inputShutDown ? 0 : connection().available();
    }

    void sendUrgent(int data) throws IOException {
        gate.enter("Socket.sendUrgentData");
        connection().sendUrgent(data);
    }

    /** A connect that fails closes the channel. */
    boolean connect(SocketAddress remote, long deadline) throws IOException {
        Node node = gate.host.node();
        InetSocketAddress target = Addresses.remote(remote, node);
        gate.begin("SocketChannel.connect");
        if (endpoint != null) {
            throw connected ? new AlreadyConnectedException() : new ConnectionPendingException();
        }
        Endpoint end;
        try {
            gate.transport.checkConnect();
            if (binding == null) {
                binding = Binding.tcp(node, gate.transport.addressToBind(null), settings);
            }
            end = Endpoint.connect(gate.transport.network, node, binding, target, settings);
        } catch (IOException e) {
            close();
            throw e;
        }
        attach(end);
        return isBlocking() && finishConnect(end, deadline);
    }

    /** Returns 0 once the deadline has passed. */
    long read(ByteBuffer[] buffers, long deadline) throws IOException {
        gate.begin("SocketChannel.read");
        Endpoint end = connection();
        if (wasReset) {
            throw new SocketException("Connection reset");
        }
        if (!inputShutDown && !Buffers.haveRoom(buffers)) {
            return 0;
        }
        while (!inputShutDown && !end.isReadable()) {
            if (!gate.awaitChange(deadline)) {
                return 0;
            }
        }
        return inputShutDown ? -1 : readWhatHasCome(end, buffers);
    }

    private long readWhatHasCome(Endpoint end, ByteBuffer[] buffers) throws SocketException {
        try {
            long count = end.read(buffers[0]);
            for (int i = 1; i < buffers.length && end.available() > 0; i++) {
                count += end.read(buffers[i]);
            }
            return count;
        } catch (SocketException reset) {
            wasReset = true;
            throw reset;
        }
    }

    private int writeWhatFits(ByteBuffer[] buffers) throws IOException {
        Endpoint end = connection();
        byte[] bytes = Buffers.gather(buffers, end.room());
        end.write(bytes);
        return bytes.length;
    }

    private boolean finishConnect(Endpoint end, long deadline) throws IOException {
        try {
            while (!end.finishConnect()) {
                if (!gate.awaitChange(deadline)) {
                    if (deadline == MemoryTransport.NEVER) {
                        return false;
                    }
                    throw new SocketTimeoutException("Connect timed out");
                }
            }
        } catch (IOException e) {
            close();
            throw e;
        }
        connected = true;
        gate.changed();
        return true;
    }

    private Endpoint connection() {
        if (endpoint == null || !connected) {
            throw new NotYetConnectedException();
        }
        return endpoint;
    }

    private void attach(Endpoint end) {
        endpoint = end;
        end.whenChanged(gate::changed);
        gate.changed();
    }
}

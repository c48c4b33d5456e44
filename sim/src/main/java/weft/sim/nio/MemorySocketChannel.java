package weft.sim.nio;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.AlreadyBoundException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.hub.SimulatedChannel;
import weft.hub.Simulator;
import weft.sim.tcp.Binding;
import weft.sim.tcp.Endpoint;
import weft.sim.tcp.Node;
import weft.sim.tcp.Settings;

/** An {@link Endpoint} as a channel that never blocks. Any thread may use it, by way of the hub. */
final class MemorySocketChannel extends SocketChannel implements SimulatedChannel, MemoryKey.Source {
    /** A call on a channel that has begun to connect. */
    interface Call<T> {
        T on(Endpoint endpoint) throws IOException;
    }

    final Settings settings;
    private final MemoryTransport transport;
    private final Node.Life host;
    private volatile @Nullable Binding binding;
    private volatile @Nullable Endpoint endpoint;
    private volatile boolean connected;
    private volatile boolean inputShutDown;
    private @Nullable MemoryKey key;

    MemorySocketChannel(MemoryTransport transport, Node.Life host, Settings settings) {
        super(transport);
        this.transport = transport;
        this.host = host;
        this.settings = settings;
    }

    static MemorySocketChannel accepted(MemoryTransport transport, Node.Life host, Endpoint endpoint) {
        MemorySocketChannel channel = new MemorySocketChannel(transport, host, endpoint.settings());
        channel.attach(endpoint);
        channel.connected = true;
        return channel;
    }

    @Override
    public Simulator simulator() {
        return transport.simulator;
    }

    @Override
    public int readyOperations() {
        Endpoint end = endpoint;
        if (end == null || end.isConnecting()) {
            return 0;
        }
        return (connected ? 0 : SelectionKey.OP_CONNECT)
                | (end.isReadable() || inputShutDown ? SelectionKey.OP_READ : 0)
                | (end.isWritable() ? SelectionKey.OP_WRITE : 0);
    }

    @Override
    public void registeredAs(MemoryKey registration) {
        key = registration;
    }

    @Override
    public SocketChannel bind(@Nullable SocketAddress local) throws IOException {
        binding = simulator().onHub(() -> {
            if (binding != null) {
                throw new AlreadyBoundException();
            }
            return Binding.of(host, local, settings.get(StandardSocketOptions.SO_REUSEPORT));
        });
        return this;
    }

    @Override
    public boolean connect(SocketAddress remote) throws IOException {
        return simulator().onHub(() -> {
            host.check();
            Binding local = binding != null ? binding : Binding.of(host, null, false);
            binding = local;
            attach(Endpoint.connect(transport.network, host.node(), local, (InetSocketAddress) remote, settings));
            return false;
        });
    }

    @Override
    public boolean finishConnect() throws IOException {
        connected = use(Endpoint::finishConnect);
        return connected;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        return use(end -> inputShutDown ? -1 : end.read(into));
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
        return use(end -> end.write(from));
    }

    @Override
    public long read(ByteBuffer[] buffers, int offset, int length) throws IOException {
        return read(firstWithRoom(buffers, offset, length));
    }

    @Override
    public long write(ByteBuffer[] buffers, int offset, int length) throws IOException {
        return write(firstWithRoom(buffers, offset, length));
    }

    @Override
    public SocketChannel shutdownInput() throws IOException {
        inputShutDown = true;
        simulator().post(this::changed);
        return this;
    }

    @Override
    public SocketChannel shutdownOutput() throws IOException {
        return use(end -> {
            end.shutDownOutput();
            return this;
        });
    }

    @Override
    public boolean isConnected() {
        return connected;
    }

    @Override
    public boolean isConnectionPending() {
        return endpoint != null && !connected;
    }

    @Override
    public @Nullable SocketAddress getLocalAddress() {
        if (endpoint != null) {
            return endpoint.local();
        }
        return binding == null ? null : binding.address();
    }

    @Override
    public @Nullable SocketAddress getRemoteAddress() {
        return endpoint == null ? null : endpoint.remote();
    }

    @Override
    public <T> SocketChannel setOption(SocketOption<T> option, T value) {
        settings.set(option, value);
        return this;
    }

    @Override
    public <T> T getOption(SocketOption<T> option) {
        return settings.get(option);
    }

    @Override
    public Set<SocketOption<?>> supportedOptions() {
        return SupportedOptions.CLIENT;
    }

    @Override
    public Socket socket() {
        return SocketView.of(this);
    }

    @Override
    protected void implCloseSelectableChannel() {
        if (endpoint != null || binding != null) {
            simulator().post(this::letGo);
        }
    }

    @Override
    protected void implConfigureBlocking(boolean block) {}

    boolean isInputShutDown() {
        return inputShutDown;
    }

    <T> T use(Call<T> call) throws IOException {
        Endpoint end = endpoint;
        if (end == null) {
            throw new SocketException("Not connected");
        }
        return simulator().onHub(() -> {
            host.check();
            return call.on(end);
        });
    }

    private void letGo() {
        if (endpoint != null) {
            endpoint.close(settings.get(StandardSocketOptions.SO_LINGER) == 0);
        } else if (binding != null) {
            binding.release();
        }
    }

    private void attach(Endpoint end) {
        endpoint = end;
        end.whenChanged(this::changed);
    }

    private void changed() {
        if (key != null) {
            key.changed();
        }
    }

    private static ByteBuffer firstWithRoom(ByteBuffer[] buffers, int offset, int length) {
        return Arrays.stream(buffers, offset, offset + length)
                .filter(ByteBuffer::hasRemaining)
                .findFirst()
                .orElse(ByteBuffer.allocate(0));
    }
}

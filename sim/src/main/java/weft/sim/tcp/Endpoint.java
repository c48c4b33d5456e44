package weft.sim.tcp;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import weft.sim.tcp.Packet.Control;

/**
 * One end of a TCP connection, with Linux's answers. It never waits.
 *
 * <pre>
 * state        a read gives                                   a write
 * CONNECTING   (not yet)                                      (not yet)
 * OPEN         what has come; -1 after the peer's FIN         takes what the two buffers have room for
 * BROKEN       what has come; then the reset, once; then -1   gives the reset, once; then a broken pipe
 * </pre>
 */
public final class Endpoint {
    private enum State {
        CONNECTING,
        REFUSED,
        OPEN,
        BROKEN,
        CLOSED
    }

    private static final byte TLS_HANDSHAKE = 0x16;

    private final Network network;
    private final Node node;
    private final InetSocketAddress local;
    private final String label;
    private final Endpoint peer;
    private final Wire wire;
    private final ArrayDeque<ByteBuffer> received = new ArrayDeque<>(2);
    private Settings settings;
    private @Nullable Binding binding;
    private Runnable onChange = () -> {};
    private State state = State.CONNECTING;
    private int unread;
    /** What has been written here, and the peer has yet to read. */
    private long outstanding;

    private boolean hasWritten;
    private boolean encrypted;
    private boolean inputEnded;
    private boolean outputEnded;
    private boolean resetIsUnreported;

    /** Makes the peer too, unless that is given. */
    private Endpoint(
            Network network,
            Node node,
            InetSocketAddress local,
            Node other,
            InetSocketAddress remote,
            @Nullable Endpoint peer,
            Settings settings) {
        this.network = network;
        this.node = node;
        this.local = local;
        this.label = node.name() + ":" + local.getPort();
        this.settings = settings;
        this.peer = peer != null ? peer : new Endpoint(network, other, remote, node, local, this, settings);
        this.wire = new Wire(network, node, other, this.peer::receive);
    }

    /** Begins to connect, and takes the binding over. */
    public static Endpoint connect(
            Network network, Node node, Binding binding, InetSocketAddress target, Settings settings)
            throws NoRouteToHostException {
        boolean loopback = target.getAddress().isLoopbackAddress();
        Node other = loopback ? node : network.at(target.getAddress());
        if (other == null) {
            throw new NoRouteToHostException("No route to host");
        }
        InetAddress source = binding.address().getAddress();
        if (source.isAnyLocalAddress()) {
            source = loopback ? target.getAddress() : node.address();
        }
        Endpoint client = new Endpoint(
                network,
                node,
                new InetSocketAddress(source, binding.address().getPort()),
                other,
                target,
                null,
                settings);
        client.binding = binding;
        node.endpoints.add(client);
        client.send(Control.SYN);
        return client;
    }

    /** The listener is told whenever it may have become ready for something. */
    public void whenChanged(Runnable listener) {
        onChange = listener;
    }

    public Settings settings() {
        return settings;
    }

    public InetSocketAddress local() {
        return local;
    }

    public InetSocketAddress remote() {
        return peer.local;
    }

    public boolean isConnecting() {
        return state == State.CONNECTING;
    }

    public boolean finishConnect() throws ConnectException {
        if (state == State.REFUSED) {
            throw new ConnectException("Connection refused");
        }
        return !isConnecting();
    }

    public int available() {
        return unread;
    }

    public boolean isReadable() {
        return !isConnecting() && (unread > 0 || inputEnded || state != State.OPEN);
    }

    /** As in the kernel, a writer is not woken for a few bytes. */
    public boolean isWritable() {
        return !isConnecting() && (outputEnded || state != State.OPEN || window() - outstanding >= window() / 4);
    }

    public int read(ByteBuffer into) throws SocketException {
        if (unread == 0) {
            reportReset("Connection reset");
            return inputEnded || state != State.OPEN ? -1 : 0;
        }
        int count = Math.min(unread, into.remaining());
        for (int left = count; left > 0; ) {
            ByteBuffer first = received.getFirst();
            int part = Math.min(left, first.remaining());
            into.put(first.array(), first.arrayOffset() + first.position(), part);
            if (!first.position(first.position() + part).hasRemaining()) {
                received.removeFirst();
            }
            left -= part;
        }
        unread -= count;
        peer.outstanding -= count;
        peer.onChange.run();
        return count;
    }

    public int write(ByteBuffer from) throws IOException {
        checkWritable();
        byte[] bytes = new byte[Math.clamp(window() - outstanding, 0, from.remaining())];
        if (bytes.length > 0) {
            from.get(bytes);
            outstanding += bytes.length;
            traceData(bytes);
            wire.send(bytes);
        }
        return bytes.length;
    }

    /** A peer that does not want it among the other bytes has no way to read it. */
    public void sendUrgent(int data) throws IOException {
        checkWritable();
        if (peer.settings.urgentDataIsInline() && write(ByteBuffer.wrap(new byte[] {(byte) data})) == 0) {
            throw new IOException("Socket buffer full");
        }
    }

    public void shutDownOutput() {
        if (!outputEnded && state == State.OPEN) {
            send(Control.FIN);
        }
        outputEnded = true;
        onChange.run();
    }

    /** The peer gets a reset if that is asked for, or if some of what it sent is unread. */
    public void close(boolean abortively) {
        if (state == State.OPEN && (abortively || unread > 0)) {
            wire.dropUnsent();
            state = State.CLOSED;
            send(Control.RESET);
        } else {
            shutDownOutput();
        }
        state = State.CLOSED;
        received.clear();
        unread = 0;
        node.endpoints.remove(this);
        if (binding != null) {
            binding.release();
        }
        onChange.run();
    }

    /** Returns false if the client has given up meanwhile. */
    boolean establish(Settings own) {
        if (peer.state == State.CLOSED) {
            return false;
        }
        settings = own;
        state = State.OPEN;
        node.endpoints.add(this);
        send(Control.SYN_ACK);
        return true;
    }

    void refuse() {
        state = State.CLOSED;
        send(Control.REFUSAL);
    }

    /** Breaks the connection in the middle. */
    void sever() {
        if (state == State.OPEN) {
            wire.dropAll();
            peer.wire.dropAll();
            onReset();
            peer.onReset();
        }
    }

    private void receive(Packet packet) {
        switch (packet) {
            case Control.SYN -> onSyn();
            case Control.SYN_ACK -> onSynAck();
            case Control.REFUSAL, Control.RESET -> onReset();
            case Control.FIN -> inputEnded = true;
            case Packet.Data(ByteBuffer bytes, boolean _) -> onData(bytes);
        }
        onChange.run();
    }

    private void onSyn() {
        node.listeners.stream()
                .filter(listener -> !node.refuses && listener.listensAt(local))
                .findFirst()
                .ifPresentOrElse(listener -> listener.offer(this), this::refuse);
    }

    private void onSynAck() {
        if (state == State.CONNECTING) {
            state = State.OPEN;
        } else {
            send(Control.RESET);
        }
    }

    private void onData(ByteBuffer bytes) {
        if (state == State.OPEN) {
            received.add(bytes);
            unread += bytes.remaining();
        } else if (state == State.CLOSED) {
            state = State.BROKEN; // One reset is enough.
            send(Control.RESET);
        }
    }

    private void onReset() {
        if (state == State.CONNECTING) {
            state = State.REFUSED;
        } else if (state == State.OPEN) {
            state = State.BROKEN;
            resetIsUnreported = !inputEnded;
            wire.dropUnsent();
        }
        onChange.run();
    }

    private void checkWritable() throws IOException {
        if (outputEnded) {
            throw new ClosedChannelException();
        }
        reportReset("Connection reset by peer");
        if (state != State.OPEN) {
            throw new SocketException("Broken pipe");
        }
    }

    private void reportReset(String message) throws SocketException {
        if (resetIsUnreported) {
            resetIsUnreported = false;
            throw new SocketException(message);
        }
    }

    private long window() {
        return (long) settings.sendBuffer() + peer.settings.receiveBuffer();
    }

    private void send(Control control) {
        network.trace.signal(label, peer.label, control.words);
        wire.send(control);
    }

    private void traceData(byte[] bytes) {
        encrypted |= !hasWritten && bytes.length > 1 && bytes[0] == TLS_HANDSHAKE && bytes[1] == 3;
        hasWritten = true;
        if (encrypted) {
            network.trace.encrypted(label, peer.label);
        } else {
            network.trace.data(label, peer.label, bytes);
        }
    }
}

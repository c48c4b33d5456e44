package weft.sim.tcp;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;
import weft.sim.tcp.Packet.Control;
import weft.sim.trace.Trace;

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
    private final ByteQueue received = new ByteQueue();
    private Settings settings;
    private @Nullable Binding binding;
    private Runnable onChange = () -> {};
    private State state = State.CONNECTING;
    /** What has been written here, and the peer has yet to read. */
    private long outstanding;

    private long lastAnnounced = -1;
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
        Node other = network.route(node, target.getAddress());
        if (other == null) {
            throw new NoRouteToHostException("No route to host");
        }
        Endpoint client =
                new Endpoint(network, node, binding.sourceFor(target.getAddress()), other, target, null, settings);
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

    public boolean isRefused() {
        return state == State.REFUSED;
    }

    public boolean finishConnect() throws ConnectException {
        if (isRefused()) {
            throw new ConnectException("Connection refused");
        }
        return !isConnecting();
    }

    public int available() {
        return received.size();
    }

    public boolean isReadable() {
        return !isConnecting() && (available() > 0 || inputEnded || state != State.OPEN);
    }

    /** As in the kernel, a writer is not woken for a few bytes. */
    public boolean isWritable() {
        return !isConnecting() && (outputEnded || state != State.OPEN || window() - outstanding >= window() / 4);
    }

    public int read(ByteBuffer into) throws SocketException {
        if (available() == 0) {
            reportReset("Connection reset");
            return inputEnded || state != State.OPEN ? -1 : 0;
        }
        int count = received.moveTo(into);
        peer.outstanding -= count;
        peer.onChange.run();
        return count;
    }

    /** How many bytes a write can take now. Throws what a write would. */
    public int room() throws IOException {
        checkWritable();
        return Math.clamp(window() - outstanding, 0, Integer.MAX_VALUE);
    }

    /** Takes the array over. It must fit the {@link #room}. */
    public void write(byte[] bytes) {
        if (bytes.length > 0) {
            outstanding += bytes.length;
            Trace.Message message = traceData(bytes);
            wire.send(bytes, message);
            // Several writes at one instant are one message to the program.
            if (network.isWatched() && !node.equals(peer.node) && lastAnnounced != network.clock.getAsLong()) {
                lastAnnounced = network.clock.getAsLong();
                network.announce(new Transit(node, peer.node, message, false, new Outbound()));
            }
        }
    }

    /** A peer that does not want it among the other bytes has no way to read it. */
    public void sendUrgent(int data) throws IOException {
        boolean isFull = room() == 0;
        if (peer.settings.urgentDataIsInline()) {
            if (isFull) {
                throw new IOException("Socket buffer full");
            }
            write(new byte[] {(byte) data});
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
        if (state == State.OPEN && (abortively || available() > 0)) {
            wire.dropUnsent();
            state = State.CLOSED;
            send(Control.RESET);
        } else {
            shutDownOutput();
        }
        state = State.CLOSED;
        received.clear();
        node.endpoints.remove(this);
        if (binding != null) {
            binding.release();
            binding = null;
        }
        onChange.run();
    }

    /** Returns false if the client has given up meanwhile. */
    boolean establish(Settings own, Binding listeners) {
        if (peer.state == State.CLOSED) {
            return false;
        }
        settings = own;
        binding = listeners.retain();
        state = State.OPEN;
        node.endpoints.add(this);
        send(Control.SYN_ACK);
        return true;
    }

    void refuse() {
        node.connectionsRefused++;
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
            case Packet.Data data -> onData(data.bytes());
            case Packet.Signal signal -> {
                switch (signal.control()) {
                    case SYN -> onSyn();
                    case SYN_ACK -> onSynAck();
                    case REFUSAL, RESET -> onReset();
                    case FIN -> inputEnded = true;
                }
            }
        }
        onChange.run();
    }

    private void onSyn() {
        node.listeners.stream()
                .filter(listener -> (!node.refuses || node.equals(peer.node)) && listener.listensAt(local))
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
        wire.send(new Packet.Signal(control, network.trace.signal(label, peer.label, control.words)));
    }

    private Trace.Message traceData(byte[] bytes) {
        encrypted |= !hasWritten && bytes.length > 1 && bytes[0] == TLS_HANDSHAKE && bytes[1] == 3;
        hasWritten = true;
        return encrypted ? network.trace.encrypted(label, peer.label) : network.trace.data(label, peer.label, bytes);
    }

    private final class Outbound implements Transit.Carriage {
        @Override
        public void hold() {
            wire.hold();
        }

        @Override
        public void release() {
            wire.release();
        }

        @Override
        public void lose() {
            sever();
        }
    }
}

package weft.sim.tcp;

import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.sim.trace.Trace;

/**
 * A bound UDP socket, with Linux's answers. It never waits. Each datagram between hosts has a latency of its own, so they
 * overtake each other, and some are lost. Within a host, one is lost only to a full buffer.
 */
public final class Mailbox {
    public static final int LARGEST = 65_507;

    private static final double USUAL_LOSS = 0.01;
    /** What a datagram takes in a buffer beside its bytes, so that empty ones fill it too. */
    private static final int OVERHEAD = 64;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Datagram(InetSocketAddress sender, byte[] bytes) {}

    private final Network network;
    private final Node node;
    private final Binding binding;
    private final Settings settings;
    private final Runnable onChange;
    private final ArrayDeque<Datagram> received = new ArrayDeque<>();
    private long buffered;
    private @Nullable InetSocketAddress peer;
    private boolean refusalIsUnreported;
    private boolean closed;

    /** @param onChange is told when {@link #isReadable} may have become true */
    public Mailbox(Network network, Node node, InetSocketAddress wanted, Settings settings, Runnable onChange)
            throws BindException {
        this.network = network;
        this.node = node;
        this.binding = Binding.udp(node, wanted, settings);
        this.settings = settings;
        this.onChange = onChange;
        node.mailboxes.addFirst(this); // Of those that share a port, the latest gets the datagrams.
    }

    public InetSocketAddress address() {
        return peer == null ? binding.address() : binding.sourceFor(peer.getAddress());
    }

    public @Nullable InetSocketAddress peer() {
        return peer;
    }

    /** From now on it hears only the peer, and learns when nothing listens there. What has come is dropped. */
    public void connect(InetSocketAddress target) {
        peer = target;
        received.clear();
        buffered = 0;
    }

    public void disconnect() {
        peer = null;
        refusalIsUnreported = false;
    }

    public boolean isReadable() {
        return closed || refusalIsUnreported || !received.isEmpty();
    }

    /** Throws once if the peer has refused a datagram. */
    public void reportRefusal() throws PortUnreachableException {
        if (refusalIsUnreported) {
            refusalIsUnreported = false;
            throw new PortUnreachableException();
        }
    }

    public @Nullable Datagram receive() throws PortUnreachableException {
        reportRefusal();
        Datagram next = received.poll();
        if (next != null) {
            buffered -= next.bytes.length + OVERHEAD;
        }
        return next;
    }

    /** Takes the array over. */
    public void send(byte[] bytes, InetSocketAddress target) {
        Node other = network.route(node, target.getAddress());
        if (target.getPort() == NameServer.PORT
                && (other == null || other.mailboxes.stream().noneMatch(mailbox -> mailbox.isAt(target)))
                && NameServer.answer(network, node, bytes, answer -> take(new Datagram(target, answer)))) {
            return;
        }
        Datagram datagram = new Datagram(binding.sourceFor(target.getAddress()), bytes);
        Trace.Message message = network.trace.datagram(
                node.name() + ":" + datagram.sender.getPort(),
                Network.nameOf(other, target.getAddress()) + ":" + target.getPort(),
                bytes);
        if (node.equals(other)) {
            deliver(datagram, node, target, message);
        } else if (other == null) {
            network.trace.lost(message);
        } else if (isLostOnTheWayTo(other)) {
            lose(message, other);
        } else {
            long now = network.clock.getAsLong();
            long gone = Math.max(
                    node.uplink.pass(now, bytes.length, node.bytesPerSecond),
                    other.downlink.pass(now, bytes.length, other.bytesPerSecond));
            Flight flight = new Flight(datagram, other, target, message);
            network.timers.schedule(gone - now + network.drawLatency(node, other), flight::release);
            network.announce(new Transit(node, other, message, true, flight));
        }
    }

    public void close() {
        if (!closed) {
            closed = true;
            received.clear();
            node.mailboxes.remove(this);
            binding.release();
            onChange.run();
        }
    }

    private boolean isLostOnTheWayTo(Node other) {
        long now = network.clock.getAsLong();
        return network.isCut(node, other)
                || node.uplink.isJammed(now)
                || other.downlink.isJammed(now)
                || network.random.nextDouble() < USUAL_LOSS + Math.max(node.extraLoss, other.extraLoss);
    }

    private void lose(Trace.Message message, Node other) {
        for (Node end : List.of(node, other)) {
            end.packets++;
            end.datagramsLost++;
        }
        network.trace.lost(message);
    }

    private void deliver(Datagram datagram, Node other, InetSocketAddress target, Trace.Message message) {
        for (Mailbox mailbox : other.mailboxes) {
            if (mailbox.isAt(target) && mailbox.hears(datagram.sender)) {
                if (!mailbox.take(datagram)) {
                    network.trace.lost(message);
                } else if (!node.equals(other)) {
                    network.trace.arrived(message);
                }
                return;
            }
        }
        network.trace.signal(message.to(), message.from(), "refuses " + message.what());
        if (node.equals(other)) {
            onRefusal(target);
        } else {
            network.timers.schedule(network.drawLatency(node, other), () -> {
                if (!network.isCut(node, other)) {
                    onRefusal(target);
                }
            });
        }
    }

    private boolean isAt(InetSocketAddress target) {
        return binding.address().getPort() == target.getPort() && binding.covers(target.getAddress());
    }

    private boolean hears(InetSocketAddress sender) {
        return peer == null || peer.equals(sender);
    }

    private boolean take(Datagram datagram) {
        if (closed || buffered >= settings.receiveBuffer() || !hears(datagram.sender)) {
            return false;
        }
        received.add(datagram);
        buffered += datagram.bytes.length + OVERHEAD;
        onChange.run();
        return true;
    }

    private void onRefusal(InetSocketAddress target) {
        if (target.equals(peer)) {
            refusalIsUnreported = true;
            onChange.run();
        }
    }

    /** A datagram between hosts. Its latency is its first hold. */
    private final class Flight implements Transit.Carriage {
        private final Datagram datagram;
        private final Node other;
        private final InetSocketAddress target;
        private final Trace.Message message;
        private int holds = 1;
        private boolean lost;

        Flight(Datagram datagram, Node other, InetSocketAddress target, Trace.Message message) {
            this.datagram = datagram;
            this.other = other;
            this.target = target;
            this.message = message;
        }

        @Override
        public void hold() {
            holds++;
        }

        @Override
        public void release() {
            if (--holds > 0) {
                return;
            }
            if (lost || network.isCut(node, other)) {
                Mailbox.this.lose(message, other);
            } else {
                deliver(datagram, other, target, message);
            }
        }

        @Override
        public void lose() {
            lost = true;
        }
    }
}

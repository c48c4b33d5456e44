package weft.sim.tcp;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import weft.sim.trace.Trace;

/** One direction of a connection. Packets leave as fast as both hosts' links allow, and arrive in order. */
final class Wire {
    /** On a slow link, so many packets leave in a second, and so a reader sees progress. */
    private static final int PACKETS_PER_SECOND = 50;

    private record InFlight(long arrival, Packet packet) {}

    private final Network network;
    private final Node from;
    private final Node to;
    private final Consumer<Packet> receiver;
    private final ArrayDeque<Packet> unsent = new ArrayDeque<>(2);
    private final ArrayDeque<InFlight> inFlight = new ArrayDeque<>(2);
    private long lastArrival;
    private boolean linkIsBusy;
    /** Whether a timer is set, or the end of a partition or a hold will deliver. */
    private boolean deliveryIsDue;

    private int holds;
    private boolean awaitsRelease;

    Wire(Network network, Node from, Node to, Consumer<Packet> receiver) {
        this.network = network;
        this.from = from;
        this.to = to;
        this.receiver = receiver;
    }

    /** Within a host, a packet arrives at once. */
    void send(Packet packet) {
        if (isLocal()) {
            receiver.accept(packet);
        } else {
            unsent.add(packet);
            transmit();
        }
    }

    /** One write in four reaches its reader in two parts. */
    void send(byte[] bytes, Trace.Message message) {
        // A power of two, so that a TLS record's size can vary a little and the draws stay the same.
        int span = Integer.highestOneBit(bytes.length);
        int split = !isLocal() && span > 1 && network.random.nextInt(4) == 0 ? network.random.nextInt(1, span) : 0;
        if (split > 0) {
            send(new Packet.Data(ByteBuffer.wrap(bytes, 0, split), false, null));
        }
        send(new Packet.Data(ByteBuffer.wrap(bytes, split, bytes.length - split), split > 0, message));
    }

    void hold() {
        holds++;
    }

    void release() {
        if (--holds == 0 && awaitsRelease) {
            awaitsRelease = false;
            network.timers.schedule(0, this::deliver);
        }
    }

    void dropUnsent() {
        unsent.clear();
    }

    void dropAll() {
        unsent.clear();
        inFlight.clear();
    }

    /** Returns false if the partition lasts. */
    boolean tryToResume() {
        if (network.isCut(from, to)) {
            return false;
        }
        network.timers.schedule(network.drawLatency(from, to), this::deliver);
        return true;
    }

    private boolean isLocal() {
        return from.equals(to);
    }

    private void transmit() {
        while (!linkIsBusy && !unsent.isEmpty()) {
            Packet packet = takeUnsent();
            long now = network.clock.getAsLong();
            long gone = now;
            boolean apart = false;
            if (packet instanceof Packet.Data data) {
                int size = data.bytes().remaining();
                gone = Math.max(
                        from.uplink.pass(now, size, from.bytesPerSecond),
                        to.downlink.pass(now, size, to.bytesPerSecond));
                apart = data.apart();
            }
            lastArrival =
                    Math.max(gone + network.drawLatency(from, to), lastArrival + (apart ? Latency.LEAST_NANOS : 0));
            inFlight.add(new InFlight(lastArrival, packet));
            scheduleDelivery();
            if (gone > now) {
                linkIsBusy = true;
                network.timers.schedule(gone - now, () -> {
                    linkIsBusy = false;
                    transmit();
                });
            }
        }
    }

    private Packet takeUnsent() {
        long most = Math.max(1, Math.min(from.bytesPerSecond, to.bytesPerSecond) / PACKETS_PER_SECOND);
        if (unsent.getFirst() instanceof Packet.Data(ByteBuffer bytes, boolean apart, var _)
                && bytes.remaining() > most) {
            ByteBuffer part = bytes.slice(bytes.position(), (int) most);
            bytes.position(bytes.position() + (int) most);
            return new Packet.Data(part, apart, null);
        }
        return unsent.removeFirst();
    }

    private void scheduleDelivery() {
        if (!deliveryIsDue && !inFlight.isEmpty()) {
            deliveryIsDue = true;
            network.timers.schedule(inFlight.getFirst().arrival - network.clock.getAsLong(), this::deliver);
        }
    }

    private void deliver() {
        if (holds > 0) {
            awaitsRelease = true;
            return;
        }
        if (network.isCut(from, to)) {
            from.packets++;
            to.packets++;
            network.holdUp(this);
            return;
        }
        while (!inFlight.isEmpty() && inFlight.getFirst().arrival <= network.clock.getAsLong()) {
            Packet packet = inFlight.removeFirst().packet;
            Trace.Message message = packet.message();
            if (message != null) {
                network.trace.arrived(message);
            }
            receiver.accept(packet);
        }
        deliveryIsDue = false;
        scheduleDelivery();
    }
}

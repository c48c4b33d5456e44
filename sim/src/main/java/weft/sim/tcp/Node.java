package weft.sim.tcp;

import java.net.InetAddress;
import java.net.SocketException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A host as the network sees it: its address, its sockets, and what is wrong with it. */
public final class Node {
    public static final long UNLIMITED = Long.MAX_VALUE;

    /** The host from one start to its crash. */
    public static final class Life {
        private final Node node;
        private boolean over;

        private Life(Node node) {
            this.node = node;
        }

        public Node node() {
            return node;
        }

        public boolean isOver() {
            return over;
        }

        /** A host that has crashed may still be unwinding. */
        public void check() throws SocketException {
            if (over) {
                throw new SocketException("The host has crashed");
            }
        }
    }

    /** Null for the network's. */
    public @Nullable Latency latency;

    public long bytesPerSecond = UNLIMITED;
    public boolean refuses;
    public long extraLookupNanos;
    public boolean lookupsFail;
    /** The share of its datagrams that is lost, on top of the usual. */
    public double extraLoss;

    // Running totals, which tell whether a fault has hit anything.
    public long packets;
    public long connectionsRefused;
    public long lookups;
    public long datagramsLost;

    final Link uplink = new Link();
    final Link downlink = new Link();
    final Ports tcpPorts = new Ports();
    final Ports udpPorts = new Ports();
    final SequencedSet<Mailbox> mailboxes = new LinkedHashSet<>();
    final SequencedSet<Endpoint> endpoints = new LinkedHashSet<>();
    final SequencedSet<Listener> listeners = new LinkedHashSet<>();
    final Set<Node> cutFrom = new HashSet<>();
    boolean isolated;

    private final String name;
    private final InetAddress address;
    private volatile Life life = new Life(this);

    Node(String name, InetAddress address) {
        this.name = name;
        this.address = address;
    }

    public String name() {
        return name;
    }

    public InetAddress address() {
        return address;
    }

    public Life life() {
        return life;
    }

    public boolean isIsolated() {
        return isolated;
    }

    /** Those that it has opened or accepted, and not closed. */
    public int connections() {
        return endpoints.size();
    }

    /** Both ends of each connection learn of it at once, and what is on its way is lost. */
    public void resetConnections() {
        List.copyOf(endpoints).forEach(Endpoint::sever);
    }

    /** As when its process dies: its peers get resets, nothing listens, and its ports are free. */
    public void crash() {
        life.over = true;
        List.copyOf(listeners).forEach(Listener::close);
        List.copyOf(endpoints).forEach(endpoint -> endpoint.close(true));
        List.copyOf(mailboxes).forEach(Mailbox::close);
        tcpPorts.releaseAll();
        udpPorts.releaseAll();
    }

    public void boot() {
        life = new Life(this);
    }
}

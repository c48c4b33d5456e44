package weft.sim.tcp;

import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;

/** A socket's hold on a port. A listener shares its own with the connections that it accepts, which may outlive it. */
public final class Binding {
    boolean listening;

    private final Node node;
    private final Ports ports;
    private final InetSocketAddress address;
    private final boolean reusesPort;
    private final boolean reusesAddress;
    private int holders = 1;

    Binding(Node node, Ports ports, InetSocketAddress address, Settings settings) {
        this.node = node;
        this.ports = ports;
        this.address = address;
        this.reusesPort = settings.get(StandardSocketOptions.SO_REUSEPORT);
        this.reusesAddress = settings.get(StandardSocketOptions.SO_REUSEADDR);
    }

    public static Binding tcp(Node node, InetSocketAddress wanted, Settings settings) throws BindException {
        return node.tcpPorts.bind(node, checkIsOwn(node, wanted), settings);
    }

    static Binding udp(Node node, InetSocketAddress wanted, Settings settings) throws BindException {
        return node.udpPorts.bind(node, checkIsOwn(node, wanted), settings);
    }

    public InetSocketAddress address() {
        return address;
    }

    /** Each holder calls this once. */
    public void release() {
        if (--holders == 0) {
            ports.release(this);
        }
    }

    Binding retain() {
        holders++;
        return this;
    }

    /** The address that the target sees. */
    InetSocketAddress sourceFor(InetAddress target) {
        return address.getAddress().isAnyLocalAddress()
                ? new InetSocketAddress(target.isLoopbackAddress() ? target : node.address(), address.getPort())
                : address;
    }

    boolean covers(InetAddress host) {
        return address.getAddress().isAnyLocalAddress() || address.getAddress().equals(host);
    }

    /** By Linux's rules. */
    boolean clashesWith(Binding older) {
        return (covers(older.address.getAddress()) || older.covers(address.getAddress()))
                && !(reusesPort && older.reusesPort)
                && !(reusesAddress && older.reusesAddress && !older.listening);
    }

    private static InetSocketAddress checkIsOwn(Node node, InetSocketAddress wanted) throws BindException {
        InetAddress host = wanted.getAddress();
        if (!host.isAnyLocalAddress() && !host.isLoopbackAddress() && !host.equals(node.address())) {
            throw new BindException("Cannot assign requested address");
        }
        return wanted;
    }
}

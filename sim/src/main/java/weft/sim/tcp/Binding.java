package weft.sim.tcp;

import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/** A socket's hold on a port. */
public final class Binding {
    private final Ports ports;
    private final InetSocketAddress address;
    private final boolean shared;

    Binding(Ports ports, InetSocketAddress address, boolean shared) {
        this.ports = ports;
        this.address = address;
        this.shared = shared;
    }

    /** With {@code shared}, others may bind the port too, as with SO_REUSEPORT. */
    public static Binding of(Node.Life life, @Nullable SocketAddress wanted, boolean shared) throws SocketException {
        life.check();
        InetSocketAddress local = wanted == null ? new InetSocketAddress(0) : (InetSocketAddress) wanted;
        InetAddress host = local.getAddress();
        if (!host.isAnyLocalAddress()
                && !host.isLoopbackAddress()
                && !host.equals(life.node().address())) {
            throw new BindException("Cannot assign requested address");
        }
        return life.node().ports.bind(local, shared);
    }

    public InetSocketAddress address() {
        return address;
    }

    /** Does nothing the second time. */
    public void release() {
        ports.release(this);
    }

    boolean covers(InetAddress host) {
        return address.getAddress().isAnyLocalAddress() || address.getAddress().equals(host);
    }

    boolean clashesWith(Binding other) {
        return !(shared && other.shared) && (covers(other.address.getAddress()) || other.covers(address.getAddress()));
    }
}

package weft.sim.nio;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.sim.tcp.Node;

/** Checks the addresses that a channel is given. */
final class Addresses {
    private Addresses() {}

    /** Null means any port. */
    static InetSocketAddress local(@Nullable SocketAddress address) {
        return address == null ? new InetSocketAddress(0) : checked(address);
    }

    /** The wildcard means the caller's own host. */
    static InetSocketAddress remote(SocketAddress address, Node own) {
        InetSocketAddress target = checked(address);
        return target.getAddress().isAnyLocalAddress()
                ? new InetSocketAddress(own.address(), target.getPort())
                : target;
    }

    private static InetSocketAddress checked(SocketAddress address) {
        if (!(Objects.requireNonNull(address) instanceof InetSocketAddress internet)) {
            throw new UnsupportedAddressTypeException();
        }
        if (internet.isUnresolved()) {
            throw new UnresolvedAddressException();
        }
        return internet;
    }
}

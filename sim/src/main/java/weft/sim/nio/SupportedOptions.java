package weft.sim.nio;

import java.net.SocketOption;
import java.nio.channels.DatagramChannel;
import java.nio.channels.NetworkChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;

/** Those of the real channels, since libraries ask for them. The class must be initialised outside a simulation. */
record SupportedOptions(Set<SocketOption<?>> client, Set<SocketOption<?>> server, Set<SocketOption<?>> datagram) {
    static final SupportedOptions REAL =
            new SupportedOptions(of(SocketChannel::open), of(ServerSocketChannel::open), of(DatagramChannel::open));

    static void check(NetworkChannel channel, SocketOption<?> option) {
        if (!channel.supportedOptions().contains(Objects.requireNonNull(option))) {
            throw new UnsupportedOperationException("'" + option + "' not supported");
        }
    }

    private static Set<SocketOption<?>> of(Callable<NetworkChannel> opener) {
        try (NetworkChannel unbound = opener.call()) {
            return Collections.unmodifiableSet(new LinkedHashSet<>(unbound.supportedOptions().stream()
                    .sorted(Comparator.comparing(SocketOption::name))
                    .toList()));
        } catch (Exception e) {
            throw new IllegalStateException("Cannot open a socket, to learn its options", e);
        }
    }
}

package weft.sim.nio;

import java.net.SocketOption;
import java.nio.channels.NetworkChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Set;
import java.util.concurrent.Callable;

/** Those of the real channels, since libraries ask for them. */
final class SupportedOptions {
    static final Set<SocketOption<?>> CLIENT = of(SocketChannel::open);
    static final Set<SocketOption<?>> SERVER = of(ServerSocketChannel::open);

    private SupportedOptions() {}

    private static Set<SocketOption<?>> of(Callable<NetworkChannel> opener) {
        try (NetworkChannel unconnected = opener.call()) {
            return unconnected.supportedOptions();
        } catch (Exception e) {
            throw new IllegalStateException("Cannot open a socket, to learn its options", e);
        }
    }
}

package weft.http.connect;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.nio.channels.spi.SelectorProvider;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.hub.Clause;
import weft.hub.Descriptor;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Readiness;

/** A socket on the hub, before Jetty has it. */
record PendingSocket(SocketChannel channel, Descriptor descriptor, InetAddress address) implements AutoCloseable {
    /** Begins to connect. */
    static PendingSocket open(InetAddress address, int port) throws IOException {
        SelectorProvider transport = Hub.currentEnvironment().transport();
        // The default is an IPv6 socket, through which IPv4 takes a longer way in the kernel.
        SocketChannel channel = address instanceof Inet4Address
                ? transport.openSocketChannel(StandardProtocolFamily.INET)
                : transport.openSocketChannel();
        PendingSocket socket = new PendingSocket(channel, new Descriptor(channel), address);
        try {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            channel.connect(new InetSocketAddress(address, port));
            return socket;
        } catch (UnsupportedAddressTypeException e) {
            socket.close();
            throw new SocketException("This JVM has no IPv6", e);
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    Clause ready(int operation) throws FetchException {
        try {
            return Readiness.clause(Fiber.current("A connection").hub(), descriptor, operation);
        } catch (ClosedChannelException e) {
            throw new FetchException(Code.CONNECT, "The socket has closed", e);
        }
    }

    @Override
    public void close() {
        descriptor.close();
    }
}

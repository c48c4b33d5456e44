package weft.sim.nio;

import java.net.ProtocolFamily;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.SelectorProvider;
import java.util.function.Supplier;
import weft.hub.Simulator;
import weft.sim.tcp.Network;
import weft.sim.tcp.Node;
import weft.sim.tcp.Settings;

/** Makes a simulation's selector and channels. Each channel belongs to the host that opens it. */
public final class MemoryTransport extends SelectorProvider {
    final Simulator simulator;
    final Network network;
    private final Supplier<Node.Life> callersHost;

    public MemoryTransport(Simulator simulator, Network network, Supplier<Node.Life> callersHost) {
        this.simulator = simulator;
        this.network = network;
        this.callersHost = callersHost;
    }

    @Override
    public AbstractSelector openSelector() {
        return new MemorySelector(this);
    }

    @Override
    public SocketChannel openSocketChannel() {
        return new MemorySocketChannel(this, callersHost.get(), new Settings());
    }

    @Override
    public SocketChannel openSocketChannel(ProtocolFamily family) {
        return openSocketChannel();
    }

    @Override
    public ServerSocketChannel openServerSocketChannel() {
        return new MemoryServerChannel(this, callersHost.get());
    }

    @Override
    public DatagramChannel openDatagramChannel() {
        throw new UnsupportedOperationException("A simulation has no UDP");
    }

    @Override
    public DatagramChannel openDatagramChannel(ProtocolFamily family) {
        return openDatagramChannel();
    }

    @Override
    public Pipe openPipe() {
        throw new UnsupportedOperationException("A simulation has no pipes");
    }
}

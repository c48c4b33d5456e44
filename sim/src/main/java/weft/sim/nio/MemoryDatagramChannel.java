package weft.sim.nio;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.channels.AlreadyBoundException;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.MembershipKey;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.SelectionKey;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.sim.tcp.Mailbox;
import weft.sim.tcp.Mailbox.Datagram;
import weft.sim.tcp.Node;
import weft.sim.tcp.Settings;

/** A {@link Mailbox} as a channel. It binds itself when it is first used, and a send never waits. */
final class MemoryDatagramChannel extends DatagramChannel implements MemoryKey.Source {
    private static final InetAddress BROADCAST = InetAddress.ofLiteral("255.255.255.255");

    private final Gate gate;
    private final Settings settings = new Settings();
    private @Nullable Mailbox mailbox;
    private @Nullable DatagramSocket view;

    MemoryDatagramChannel(MemoryTransport transport, Node.Life host, boolean interruptible) {
        super(transport);
        gate = new Gate(transport, host, this, interruptible);
    }

    @Override
    public Gate gate() {
        return gate;
    }

    @Override
    public int readyOperations() {
        return SelectionKey.OP_WRITE | (mailbox != null && mailbox.isReadable() ? SelectionKey.OP_READ : 0);
    }

    @Override
    public DatagramChannel bind(@Nullable SocketAddress local) throws IOException {
        gate.enter("DatagramChannel.bind");
        if (mailbox != null) {
            throw new AlreadyBoundException();
        }
        mailbox = mailboxAt(local);
        return this;
    }

    @Override
    public DatagramChannel connect(SocketAddress remote) throws IOException {
        InetSocketAddress target = unicast("DatagramChannel.connect", remote);
        gate.enter("DatagramChannel.connect");
        if (isConnected()) {
            throw new AlreadyConnectedException();
        }
        bound().connect(target);
        return this;
    }

    @Override
    public DatagramChannel disconnect() throws IOException {
        if (isConnected()) {
            gate.admit("DatagramChannel.disconnect");
            bound().disconnect();
        }
        return this;
    }

    @Override
    public boolean isConnected() {
        return isOpen() && remote() != null;
    }

    @Override
    public @Nullable SocketAddress receive(ByteBuffer into) throws IOException {
        ByteBuffer[] buffers = {into};
        var _ = Buffers.haveRoom(buffers);
        Datagram datagram = receive(MemoryTransport.NEVER);
        if (datagram == null) {
            return null;
        }
        var _ = Buffers.scatter(datagram.bytes(), buffers);
        return datagram.sender();
    }

    @Override
    public int send(ByteBuffer from, SocketAddress target) throws IOException {
        return send(new ByteBuffer[] {from}, unicast("DatagramChannel.send", target));
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        return (int) read(new ByteBuffer[] {into}, 0, 1);
    }

    @Override
    public long read(ByteBuffer[] all, int offset, int length) throws IOException {
        ByteBuffer[] buffers = Buffers.range(all, offset, length);
        var _ = peer();
        Datagram datagram = Buffers.haveRoom(buffers) ? receive(MemoryTransport.NEVER) : null;
        return datagram == null ? 0 : Buffers.scatter(datagram.bytes(), buffers);
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
        return send(new ByteBuffer[] {from}, peer());
    }

    @Override
    public long write(ByteBuffer[] buffers, int offset, int length) throws IOException {
        return send(Buffers.range(buffers, offset, length), peer());
    }

    @Override
    public MembershipKey join(InetAddress group, NetworkInterface through) {
        throw MemoryTransport.noMulticast("DatagramChannel.join");
    }

    @Override
    public MembershipKey join(InetAddress group, NetworkInterface through, InetAddress source) {
        return join(group, through);
    }

    @Override
    public @Nullable SocketAddress getLocalAddress() throws IOException {
        gate.checkOpen();
        return local();
    }

    @Override
    public @Nullable SocketAddress getRemoteAddress() throws IOException {
        gate.checkOpen();
        return remote();
    }

    @Override
    public <T> DatagramChannel setOption(SocketOption<T> option, T value) throws IOException {
        SupportedOptions.check(this, option);
        gate.admit("DatagramChannel.setOption");
        settings.set(option, value);
        return this;
    }

    @Override
    public <T> T getOption(SocketOption<T> option) throws IOException {
        SupportedOptions.check(this, option);
        gate.checkOpen();
        return settings.get(option);
    }

    @Override
    public Set<SocketOption<?>> supportedOptions() {
        return gate.transport.options.datagram();
    }

    @Override
    public DatagramSocket socket() {
        if (view == null) {
            view = new DatagramSocketView(this);
        }
        return view;
    }

    @Override
    @SuppressWarnings("EqualsHashCode") // Equality is identity.
    public int hashCode() {
        return gate.hash;
    }

    @Override
    public String toString() {
        return "DatagramChannel[" + (mailbox == null ? "unbound" : mailbox.address()) + "]";
    }

    @Override
    protected void implCloseSelectableChannel() {
        if (mailbox != null && gate.transport.callerIsInside()) {
            mailbox.close();
        }
    }

    @Override
    protected void implConfigureBlocking(boolean block) {}

    /** It is known after a close too, as is {@link #remote}. */
    @Nullable
    InetSocketAddress local() {
        return mailbox == null ? null : mailbox.address();
    }

    @Nullable
    InetSocketAddress remote() {
        return mailbox == null ? null : mailbox.peer();
    }

    /** Returns null once the deadline has passed. */
    @Nullable
    Datagram receive(long deadline) throws IOException {
        gate.begin("DatagramChannel.receive");
        Datagram datagram;
        do {
            datagram = bound().receive();
        } while (datagram == null && gate.awaitChange(deadline));
        return datagram;
    }

    private int send(ByteBuffer[] buffers, InetSocketAddress target) throws IOException {
        gate.begin("DatagramChannel.send");
        if (isConnected() && !target.equals(remote())) {
            throw new AlreadyConnectedException();
        }
        if (Buffers.remaining(buffers) > Mailbox.LARGEST) {
            throw new SocketException("Message too long");
        }
        bound().reportRefusal();
        byte[] bytes = Buffers.gather(buffers, Mailbox.LARGEST);
        bound().send(bytes, target);
        return bytes.length;
    }

    private InetSocketAddress peer() throws IOException {
        gate.checkOpen();
        InetSocketAddress peer = remote();
        if (peer == null) {
            throw new NotYetConnectedException();
        }
        return peer;
    }

    private InetSocketAddress unicast(String call, SocketAddress address) throws SocketException {
        InetSocketAddress target = Addresses.remote(address, gate.host.node());
        if (target.getAddress().isMulticastAddress() || target.getAddress().equals(BROADCAST)) {
            throw MemoryTransport.noMulticast(
                    call + " to " + target.getAddress().getHostAddress());
        }
        if (target.getPort() == 0) {
            throw new SocketException("Can't send to port 0");
        }
        return target;
    }

    private Mailbox bound() throws IOException {
        if (mailbox == null) {
            mailbox = mailboxAt(null);
        }
        return mailbox;
    }

    private Mailbox mailboxAt(@Nullable SocketAddress local) throws IOException {
        return new Mailbox(
                gate.transport.network, gate.host.node(), gate.transport.addressToBind(local), settings, gate::changed);
    }
}

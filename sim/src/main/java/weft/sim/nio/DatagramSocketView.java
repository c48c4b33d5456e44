package weft.sim.nio;

import static java.net.StandardSocketOptions.IP_TOS;
import static java.net.StandardSocketOptions.SO_BROADCAST;
import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_REUSEADDR;
import static java.net.StandardSocketOptions.SO_SNDBUF;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.DatagramChannel;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.sim.tcp.Mailbox.Datagram;

/** A datagram channel as a socket. Every {@code new DatagramSocket()} in a simulation delegates to one. */
final class DatagramSocketView extends DatagramSocket {
    private final MemoryDatagramChannel channel;
    private int timeoutMillis;

    DatagramSocketView(MemoryDatagramChannel channel) {
        super(new UnusedDatagramImpl());
        this.channel = channel;
    }

    @Override
    public void bind(@Nullable SocketAddress local) throws SocketException {
        Views.narrowed(() -> channel.bind(local));
    }

    @Override
    public void connect(InetAddress address, int port) {
        if (address == null) {
            throw new IllegalArgumentException("Address can't be null");
        }
        try {
            connect(new InetSocketAddress(address, port));
        } catch (SocketException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void connect(SocketAddress remote) throws SocketException {
        if (remote == null) {
            throw new IllegalArgumentException("Address can't be null");
        }
        if (!isClosed()) {
            Views.narrowed(() -> channel.disconnect().connect(remote));
        }
    }

    @Override
    public void disconnect() {
        try {
            channel.disconnect();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void send(DatagramPacket packet) throws IOException {
        try {
            channel.gate().checkBlocking();
            SocketAddress target = packet.getAddress() == null ? channel.remote() : packet.getSocketAddress();
            if (target == null) {
                throw new IllegalArgumentException("Address not set");
            }
            channel.send(ByteBuffer.wrap(packet.getData(), packet.getOffset(), packet.getLength()), target);
        } catch (AlreadyConnectedException e) {
            throw new IllegalArgumentException("Connected and packet address differ", e);
        } catch (ClosedChannelException e) {
            throw new SocketException("Socket closed", e);
        }
    }

    @Override
    public void receive(DatagramPacket packet) throws IOException {
        Datagram datagram;
        try {
            channel.gate().checkBlocking();
            datagram = channel.receive(channel.gate().transport.deadlineAfterMillis(timeoutMillis));
        } catch (ClosedChannelException e) {
            throw new SocketException("Socket closed", e);
        }
        if (datagram == null) {
            throw new SocketTimeoutException("Receive timed out");
        }
        Packets.fill(packet, datagram);
    }

    @Override
    public void joinGroup(SocketAddress group, NetworkInterface through) {
        throw MemoryTransport.noMulticast("DatagramSocket.joinGroup");
    }

    @Override
    public void leaveGroup(SocketAddress group, NetworkInterface through) {
        throw MemoryTransport.noMulticast("DatagramSocket.leaveGroup");
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean isConnected() {
        return channel.remote() != null;
    }

    @Override
    public @Nullable InetAddress getInetAddress() {
        InetSocketAddress remote = channel.remote();
        return remote == null ? null : remote.getAddress();
    }

    @Override
    public int getPort() {
        InetSocketAddress remote = channel.remote();
        return remote == null ? -1 : remote.getPort();
    }

    @Override
    public @Nullable SocketAddress getRemoteSocketAddress() {
        return channel.remote();
    }

    @Override
    public @Nullable SocketAddress getLocalSocketAddress() {
        return isClosed() ? null : channel.local();
    }

    @Override
    public @Nullable InetAddress getLocalAddress() {
        return isClosed() ? null : Addresses.local(channel.local()).getAddress();
    }

    @Override
    public int getLocalPort() {
        return isClosed() ? -1 : Addresses.local(channel.local()).getPort();
    }

    @Override
    public void setBroadcast(boolean on) throws SocketException {
        Views.set(channel, SO_BROADCAST, on);
    }

    @Override
    public boolean getBroadcast() throws SocketException {
        return Views.get(channel, SO_BROADCAST);
    }

    @Override
    public void setSendBufferSize(int size) throws SocketException {
        Views.setBufferSize(channel, SO_SNDBUF, size);
    }

    @Override
    public int getSendBufferSize() throws SocketException {
        return Views.get(channel, SO_SNDBUF);
    }

    @Override
    public void setTrafficClass(int type) throws SocketException {
        Views.set(channel, IP_TOS, type);
    }

    @Override
    public int getTrafficClass() throws SocketException {
        return Views.get(channel, IP_TOS);
    }

    @Override
    public void setSoTimeout(int millis) throws SocketException {
        timeoutMillis = Views.checkedTimeout(channel, millis);
    }

    @Override
    public int getSoTimeout() throws SocketException {
        Views.checkOpen(channel);
        return timeoutMillis;
    }

    @Override
    public void setReuseAddress(boolean on) throws SocketException {
        Views.set(channel, SO_REUSEADDR, on);
    }

    @Override
    public boolean getReuseAddress() throws SocketException {
        return Views.get(channel, SO_REUSEADDR);
    }

    @Override
    public void setReceiveBufferSize(int size) throws SocketException {
        Views.setBufferSize(channel, SO_RCVBUF, size);
    }

    @Override
    public int getReceiveBufferSize() throws SocketException {
        return Views.get(channel, SO_RCVBUF);
    }

    @Override
    public <T> DatagramSocket setOption(SocketOption<T> option, T value) throws IOException {
        channel.setOption(option, value);
        return this;
    }

    @Override
    public <T> T getOption(SocketOption<T> option) throws IOException {
        return channel.getOption(option);
    }

    @Override
    public Set<SocketOption<?>> supportedOptions() {
        return channel.supportedOptions();
    }

    @Override
    public DatagramChannel getChannel() {
        return channel;
    }

    @Override
    public boolean isBound() {
        return channel.local() != null;
    }

    @Override
    public boolean isClosed() {
        return !channel.isOpen();
    }
}

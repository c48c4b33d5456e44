package weft.sim.nio;

import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_REUSEADDR;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.net.SocketTimeoutException;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A server channel as a server socket. The impl that it inherits is never used, and holds nothing. */
final class ServerSocketView extends ServerSocket {
    private final MemoryServerChannel channel;
    private int timeoutMillis;

    ServerSocketView(MemoryServerChannel channel) throws IOException {
        this.channel = channel;
    }

    @Override
    public void bind(@Nullable SocketAddress local) throws IOException {
        bind(local, 0);
    }

    @Override
    public void bind(@Nullable SocketAddress local, int backlog) throws IOException {
        Views.translated(() -> channel.bind(local, backlog));
    }

    @Override
    public Socket accept() throws IOException {
        long deadline = channel.gate().transport.deadlineAfterMillis(timeoutMillis);
        SocketChannel accepted = Views.<@Nullable SocketChannel>translated(() -> channel.accept(deadline));
        if (accepted != null) {
            return accepted.socket();
        }
        if (!channel.isBlocking()) {
            throw new IllegalBlockingModeException();
        }
        throw new SocketTimeoutException("Accept timed out");
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    @Override
    public @Nullable InetAddress getInetAddress() {
        InetSocketAddress local = channel.local();
        return local == null ? null : local.getAddress();
    }

    @Override
    public int getLocalPort() {
        InetSocketAddress local = channel.local();
        return local == null ? -1 : local.getPort();
    }

    @Override
    public @Nullable SocketAddress getLocalSocketAddress() {
        return channel.local();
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
    public <T> ServerSocket setOption(SocketOption<T> option, T value) throws IOException {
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
    public ServerSocketChannel getChannel() {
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

    @Override
    @SuppressWarnings("EqualsHashCode") // Equality is identity.
    public int hashCode() {
        return channel.hashCode();
    }

    @Override
    public String toString() {
        return isBound()
                ? "ServerSocket[addr=" + getInetAddress() + ",localport=" + getLocalPort() + "]"
                : "ServerSocket[unbound]";
    }
}

package weft.sim.nio;

import static java.net.StandardSocketOptions.IP_TOS;
import static java.net.StandardSocketOptions.SO_KEEPALIVE;
import static java.net.StandardSocketOptions.SO_LINGER;
import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_REUSEADDR;
import static java.net.StandardSocketOptions.SO_SNDBUF;
import static java.net.StandardSocketOptions.TCP_NODELAY;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketImpl;
import java.net.SocketOption;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A socket channel as a socket. */
final class SocketView extends Socket {
    private final MemorySocketChannel channel;
    private int timeoutMillis;

    SocketView(MemorySocketChannel channel) throws SocketException {
        super((SocketImpl) null);
        this.channel = channel;
    }

    @Override
    public void bind(@Nullable SocketAddress local) throws IOException {
        Views.translated(() -> channel.bind(local));
    }

    @Override
    public void connect(SocketAddress remote) throws IOException {
        connect(remote, 0);
    }

    @Override
    public void connect(SocketAddress remote, int millis) throws IOException {
        if (remote == null) {
            throw new IllegalArgumentException("connect: The address can't be null");
        }
        long deadline = channel.gate().transport.deadlineAfterMillis(Views.checkedTimeout(channel, millis));
        if (remote instanceof InetSocketAddress target && target.isUnresolved() && !isConnected()) {
            close();
            throw new UnknownHostException(target.getHostName());
        }
        channel.gate().checkBlocking();
        Views.translated(() -> channel.connect(remote, deadline));
    }

    @Override
    public InputStream getInputStream() throws IOException {
        checkStream(isInputShutdown(), "input");
        return new Input();
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        checkStream(isOutputShutdown(), "output");
        return new Output();
    }

    @Override
    public void sendUrgentData(int data) throws IOException {
        channel.sendUrgent(data);
    }

    @Override
    public void shutdownInput() throws IOException {
        Views.translated(channel::shutdownInput);
    }

    @Override
    public void shutdownOutput() throws IOException {
        Views.translated(channel::shutdownOutput);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    @Override
    public boolean isConnected() {
        return channel.isConnected();
    }

    @Override
    public boolean isInputShutdown() {
        return channel.isInputShutDown();
    }

    @Override
    public boolean isOutputShutdown() {
        return channel.isOutputShutDown();
    }

    @Override
    public @Nullable InetAddress getInetAddress() {
        InetSocketAddress remote = channel.remote();
        return remote == null ? null : remote.getAddress();
    }

    @Override
    public int getPort() {
        InetSocketAddress remote = channel.remote();
        return remote == null ? 0 : remote.getPort();
    }

    @Override
    public InetAddress getLocalAddress() {
        InetSocketAddress local = channel.local();
        return local == null ? new InetSocketAddress(0).getAddress() : local.getAddress();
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
    public @Nullable SocketAddress getRemoteSocketAddress() {
        return channel.remote();
    }

    @Override
    public void setTcpNoDelay(boolean on) throws SocketException {
        Views.set(channel, TCP_NODELAY, on);
    }

    @Override
    public boolean getTcpNoDelay() throws SocketException {
        return Views.get(channel, TCP_NODELAY);
    }

    @Override
    public void setKeepAlive(boolean on) throws SocketException {
        Views.set(channel, SO_KEEPALIVE, on);
    }

    @Override
    public boolean getKeepAlive() throws SocketException {
        return Views.get(channel, SO_KEEPALIVE);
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
    public void setSoLinger(boolean on, int seconds) throws SocketException {
        Views.set(channel, SO_LINGER, on ? seconds : -1);
    }

    @Override
    public int getSoLinger() throws SocketException {
        return Views.get(channel, SO_LINGER);
    }

    @Override
    public void setOOBInline(boolean on) throws SocketException {
        Views.checkOpen(channel);
        channel.gate().transport.checkInside("Socket.setOOBInline");
        channel.settings.setUrgentDataInline(on);
    }

    @Override
    public boolean getOOBInline() throws SocketException {
        Views.checkOpen(channel);
        return channel.settings.urgentDataIsInline();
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
    public <T> Socket setOption(SocketOption<T> option, T value) throws IOException {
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
    public SocketChannel getChannel() {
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
        return isConnected()
                ? "Socket[addr=" + getInetAddress() + ",port=" + getPort() + ",localport=" + getLocalPort() + "]"
                : "Socket[unconnected]";
    }

    private void checkStream(boolean isShutDown, String direction) throws SocketException {
        Views.checkOpen(channel);
        if (!isConnected()) {
            throw new SocketException("Socket is not connected");
        }
        if (isShutDown) {
            throw new SocketException("Socket " + direction + " is shutdown");
        }
    }

    private final class Input extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            ByteBuffer[] into = {ByteBuffer.wrap(bytes, offset, length)};
            if (length == 0) {
                return 0;
            }
            channel.gate().checkBlocking();
            int count = (int) channel.read(into, channel.gate().transport.deadlineAfterMillis(timeoutMillis));
            if (count == 0) {
                throw new SocketTimeoutException("Read timed out");
            }
            return count;
        }

        @Override
        public int available() throws IOException {
            return channel.available();
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }

    private final class Output extends OutputStream {
        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            ByteBuffer from = ByteBuffer.wrap(bytes, offset, length);
            if (length > 0) {
                channel.gate().checkBlocking();
                channel.write(from);
            }
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}

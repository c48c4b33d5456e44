package weft.sim.nio;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketImpl;
import java.net.SocketOption;
import java.nio.channels.IllegalBlockingModeException;
import org.jspecify.annotations.Nullable;
import weft.sim.tcp.Endpoint;

/** The calls that a channel has only in its guise of a socket. Data goes through the channel itself. */
final class SocketView extends Socket {
    private final MemorySocketChannel channel;

    private SocketView(MemorySocketChannel channel) throws SocketException {
        super((SocketImpl) null);
        this.channel = channel;
    }

    static Socket of(MemorySocketChannel channel) {
        try {
            return new SocketView(channel);
        } catch (SocketException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void bind(@Nullable SocketAddress local) throws IOException {
        channel.bind(local);
    }

    @Override
    public @Nullable SocketAddress getLocalSocketAddress() {
        return channel.getLocalAddress();
    }

    @Override
    public @Nullable SocketAddress getRemoteSocketAddress() {
        return channel.getRemoteAddress();
    }

    @Override
    @SuppressWarnings("InputStreamSlowMultibyteRead")
    public InputStream getInputStream() {
        return new InputStream() {
            @Override
            public int available() throws IOException {
                return channel.use(Endpoint::available);
            }

            @Override
            public int read() {
                throw new IllegalBlockingModeException();
            }
        };
    }

    @Override
    public boolean isInputShutdown() {
        return channel.isInputShutDown();
    }

    @Override
    public void shutdownInput() throws IOException {
        channel.shutdownInput();
    }

    @Override
    public void shutdownOutput() throws IOException {
        channel.shutdownOutput();
    }

    @Override
    public void sendUrgentData(int data) throws IOException {
        var _ = channel.use(endpoint -> {
            endpoint.sendUrgent(data);
            return true;
        });
    }

    @Override
    public void setOOBInline(boolean inline) {
        channel.settings.setUrgentDataInline(inline);
    }

    @Override
    public boolean getOOBInline() {
        return channel.settings.urgentDataIsInline();
    }

    @Override
    public <T> Socket setOption(SocketOption<T> option, T value) {
        channel.setOption(option, value);
        return this;
    }

    @Override
    public <T> T getOption(SocketOption<T> option) {
        return channel.getOption(option);
    }
}

package weft.net;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.SocketImpl;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.channels.NetworkChannel;
import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;
import weft.hub.SharedPoller;

/**
 * What client and server sockets share: a channel, a time-out, and the old option API in terms of the new.
 *
 * <p>The constructor holds no resource, because the JDK makes some impls that it never uses or closes.
 */
abstract class ChannelSocketImpl<C extends SelectableChannel & NetworkChannel> extends SocketImpl {
    private volatile @Nullable Handle<C> handle;
    private volatile int timeoutMillis;

    abstract C openChannel() throws IOException;

    abstract void checkOpen() throws SocketException;

    @Override
    protected final void create(boolean stream) throws IOException {
        if (!stream) {
            throw new IOException("Datagram socket creation not supported");
        }
        SharedPoller.start();
        adopt(openChannel());
    }

    final void adopt(C channel) throws IOException {
        Handle<C> previous = handle;
        handle = new Handle<>(channel);
        if (previous != null) {
            previous.close();
        }
    }

    final Handle<C> handle() throws SocketException {
        Handle<C> created = handle;
        if (created == null) {
            throw new SocketException("Socket not created");
        }
        return created;
    }

    final @Nullable Handle<C> handleIfCreated() {
        return handle;
    }

    final SocketDeadline deadline(String call) {
        return SocketDeadline.of(call, timeoutMillis);
    }

    /** Binds with {@code binder}, and records the address as the caller gave it, as the JDK does. */
    final void bindChannel(InetAddress host, Handle.Call<C, ?> binder) throws IOException {
        handle().use(binder);
        address = host;
        localport = localAddress().getPort();
    }

    InetSocketAddress localAddress() throws IOException {
        InetSocketAddress local = (InetSocketAddress) handle().use(NetworkChannel::getLocalAddress);
        return local == null ? new InetSocketAddress(0) : local;
    }

    @Override
    protected final void connect(String host, int port) throws IOException {
        connect(new InetSocketAddress(host, port), 0);
    }

    @Override
    protected final void connect(InetAddress host, int port) throws IOException {
        connect(new InetSocketAddress(host, port), 0);
    }

    @Override
    public void setOption(int id, Object value) throws SocketException {
        checkOpen();
        try {
            switch (id) {
                case SO_TIMEOUT -> timeoutMillis = (Integer) value;
                case SO_LINGER -> setOption(StandardSocketOptions.SO_LINGER, value instanceof Integer time ? time : -1);
                default -> setChecked(optionFor(id), value);
            }
        } catch (IOException | IllegalArgumentException | UnsupportedOperationException e) {
            throw optionFailed(e);
        }
    }

    @Override
    public Object getOption(int id) throws SocketException {
        checkOpen();
        try {
            return switch (id) {
                case SO_TIMEOUT -> timeoutMillis;
                case SO_BINDADDR -> localAddress().getAddress();
                case SO_LINGER -> {
                    int time = getOption(StandardSocketOptions.SO_LINGER);
                    yield time < 0 ? false : time;
                }
                default -> getOption(optionFor(id));
            };
        } catch (IOException | IllegalArgumentException | UnsupportedOperationException e) {
            throw optionFailed(e);
        }
    }

    final void checkSupported(SocketOption<?> option) {
        if (!supportedOptions().contains(option)) {
            throw new UnsupportedOperationException("'" + option + "' not supported");
        }
    }

    static SocketException optionFailed(Exception e) {
        return e instanceof SocketException same ? same : new SocketException(e.getMessage(), e);
    }

    private <T> void setChecked(SocketOption<T> option, Object value) throws IOException {
        setOption(option, option.type().cast(value));
    }

    private static SocketOption<?> optionFor(int id) throws SocketException {
        return switch (id) {
            case IP_TOS -> StandardSocketOptions.IP_TOS;
            case SO_KEEPALIVE -> StandardSocketOptions.SO_KEEPALIVE;
            case SO_RCVBUF -> StandardSocketOptions.SO_RCVBUF;
            case SO_REUSEADDR -> StandardSocketOptions.SO_REUSEADDR;
            case SO_REUSEPORT -> StandardSocketOptions.SO_REUSEPORT;
            case SO_SNDBUF -> StandardSocketOptions.SO_SNDBUF;
            case TCP_NODELAY -> StandardSocketOptions.TCP_NODELAY;
            default -> throw new SocketException("Unknown option " + id);
        };
    }
}

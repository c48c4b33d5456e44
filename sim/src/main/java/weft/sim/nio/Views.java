package weft.sim.nio;

import java.io.IOException;
import java.net.SocketException;
import java.net.SocketOption;
import java.nio.channels.AlreadyBoundException;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NetworkChannel;
import java.nio.channels.NotYetBoundException;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;
import org.jspecify.annotations.Nullable;

/** What the channels' views as sockets share: they throw a socket's exceptions, not a channel's. */
final class Views {
    /** A call on a channel. */
    interface Call<T extends @Nullable Object> {
        T make() throws IOException;
    }

    private Views() {}

    static <T extends @Nullable Object> T translated(Call<T> call) throws IOException {
        try {
            return call.make();
        } catch (ClosedChannelException e) {
            throw new SocketException("Socket is closed", e);
        } catch (NotYetConnectedException e) {
            throw new SocketException("Socket is not connected", e);
        } catch (AlreadyConnectedException e) {
            throw new SocketException("Already connected", e);
        } catch (AlreadyBoundException e) {
            throw new SocketException("Already bound", e);
        } catch (NotYetBoundException e) {
            throw new SocketException("Socket is not bound yet", e);
        } catch (UnsupportedAddressTypeException e) {
            throw new SocketException("Unsupported address type", e);
        } catch (UnresolvedAddressException e) {
            throw new SocketException("Unresolved address", e);
        }
    }

    /** For a method that declares only a SocketException. */
    static <T> T narrowed(Call<T> call) throws SocketException {
        try {
            return translated(call);
        } catch (IOException e) {
            throw e instanceof SocketException same ? same : new SocketException(e.getMessage(), e);
        }
    }

    static <T> T get(NetworkChannel channel, SocketOption<T> option) throws SocketException {
        return narrowed(() -> channel.getOption(option));
    }

    static <T> void set(NetworkChannel channel, SocketOption<T> option, T value) throws SocketException {
        narrowed(() -> channel.setOption(option, value));
    }

    static void setBufferSize(NetworkChannel channel, SocketOption<Integer> option, int size) throws SocketException {
        if (size <= 0) {
            throw new IllegalArgumentException("Invalid buffer size");
        }
        set(channel, option, size);
    }

    static void checkOpen(NetworkChannel channel) throws SocketException {
        if (!channel.isOpen()) {
            throw new SocketException("Socket is closed");
        }
    }

    static int checkedTimeout(NetworkChannel channel, int millis) throws SocketException {
        checkOpen(channel);
        if (millis < 0) {
            throw new IllegalArgumentException("timeout < 0");
        }
        return millis;
    }
}

package weft.net;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.channels.AlreadyBoundException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ConnectionPendingException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import weft.hub.Descriptor;
import weft.hub.Readiness;
import weft.sandbox.Sandbox;

/**
 * A socket's channel, made to behave as the socket should: no NIO exception escapes it, and if its socket is leaked it
 * closes. No selector refers to a handle, only to its descriptor, so it becomes unreachable with its socket.
 */
final class Handle<C extends SelectableChannel> {
    /** A call that does not block. */
    interface Call<C, R extends @Nullable Object> {
        R on(C channel) throws IOException;
    }

    private static final Cleaner LEAKS = Cleaner.create();

    private final C channel;
    private final Descriptor descriptor;
    private final Cleaner.Cleanable cleanable;

    Handle(C channel) throws IOException {
        this.channel = channel;
        this.descriptor = new Descriptor(channel);
        // The collector must have no say in a simulation, whose sockets all end with it.
        this.cleanable = Sandbox.ofCaller() != null ? descriptor::close : LEAKS.register(this, descriptor::close);
    }

    static SocketException closed() {
        return new SocketException("Socket closed");
    }

    /** For what a channel knows even when it is closed. */
    C channel() {
        return channel;
    }

    boolean isOpen() {
        return descriptor.isOpen();
    }

    <R extends @Nullable Object> R use(Call<C, R> call) throws IOException {
        try {
            descriptor.retain();
        } catch (ClosedChannelException _) {
            throw closed();
        }
        try {
            return call.on(channel);
        } catch (ClosedChannelException _) {
            throw closed();
        } catch (AlreadyBoundException | ConnectionPendingException e) { // Two threads have raced.
            throw new SocketException("Already bound", e);
        } catch (UnsupportedAddressTypeException e) {
            throw new SocketException("Protocol family unavailable", e);
        } catch (IOException e) {
            throw isOpen() ? e : closed();
        } finally {
            descriptor.release();
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Makes an attempt until it returns something, and waits for {@code operation} between attempts.
     *
     * @throws SocketTimeoutException when the deadline passes
     * @throws InterruptedIOException when a virtual thread is interrupted, or a tasklet is killed
     */
    <R> R retry(int operation, SocketDeadline deadline, Call<C, @Nullable R> attempt) throws IOException {
        while (true) {
            R result = use(attempt);
            if (result != null) {
                return result;
            }
            await(operation, deadline.nanosLeft());
        }
    }

    void await(int operation, long nanos) throws IOException {
        try {
            Readiness.await(descriptor, operation, nanos);
        } catch (ClosedChannelException _) {
            throw closed();
        }
    }

    void wakeWaiters() {
        descriptor.wakeWaiters();
    }

    void close() {
        cleanable.clean();
    }

    /** See {@link Descriptor#closeAndWait}. */
    void closeAndWait(Executor closer) {
        descriptor.closeAndWait(closer);
        close();
    }
}

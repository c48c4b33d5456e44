package weft.net;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import weft.hub.Readiness;

/** Blocking reads and writes on a non-blocking channel: one reader and one writer at a time. */
final class Streams {
    /** The JDK copies all of a heap buffer on every attempt, however little the socket takes. */
    private static final int MOST_PER_CALL = 128 * 1024;

    /** The kernel reports a reset once, and the JDK at every later read. */
    private static final String RESET = "Connection reset";

    private final ClientSocketImpl socket;
    private final Lock readTurn = new ReentrantLock();
    private final ReentrantLock writeTurn = new ReentrantLock();
    private final TlsClose tlsClose = new TlsClose();
    /** Bytes that {@code available()} has reported, and that nobody has read yet. Only a hint, so it may race. */
    private int announced;
    // Guarded by readTurn.
    private boolean endOfStream;
    private boolean reset;
    private boolean drained;
    // Guarded by writeTurn.
    private boolean writeWasInterrupted;

    Streams(ClientSocketImpl socket) {
        this.socket = socket;
    }

    InputStream input() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                Objects.checkFromIndexSize(offset, length, bytes.length);
                return length == 0
                        ? 0
                        : Streams.this.read(ByteBuffer.wrap(bytes, offset, Math.min(length, MOST_PER_CALL)));
            }

            @Override
            public int available() throws IOException {
                Readiness.shareHubRarely();
                int count = socket.available();
                announced = count;
                return count;
            }
        };
    }

    OutputStream output() {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                Objects.checkFromIndexSize(offset, length, bytes.length);
                if (length > 0) {
                    Streams.this.write(bytes, offset, offset + length);
                }
            }
        };
    }

    void lingerWasAsked() {
        if (writeTurn.isLocked()) {
            tlsClose.lingerWasAsked();
        }
    }

    /** As in the JDK, a full buffer blocks a platform thread, and is an error on a virtual one. */
    void sendUrgent(int data) throws IOException {
        SocketDeadline.ENDLESS.takeTurn(writeTurn);
        try {
            socket.handle().retry(SelectionKey.OP_WRITE, SocketDeadline.ENDLESS, channel -> {
                try {
                    channel.socket().sendUrgentData(data);
                    return channel;
                } catch (ClosedChannelException _) {
                    throw new IOException("Broken pipe"); // The JDK's one bare IOException.
                } catch (IOException e) {
                    if (!"Socket buffer full".equals(e.getMessage())) {
                        throw e;
                    }
                    if (Thread.currentThread().isVirtual()) {
                        throw new SocketException("No buffer space available");
                    }
                    return null;
                }
            });
        } finally {
            writeTurn.unlock();
        }
    }

    private int read(ByteBuffer buffer) throws IOException {
        SocketDeadline deadline = socket.deadline("Read");
        deadline.takeTurn(readTurn);
        try {
            if (endOfStream) {
                return -1;
            }
            Handle<SocketChannel> handle = socket.handle();
            if (reset && handle.isOpen()) {
                throw new SocketException(RESET);
            }
            giveWayBeforeRead(handle, deadline);
            int count = handle.retry(SelectionKey.OP_READ, deadline, channel -> unlessZero(channel.read(buffer)));
            endOfStream = count < 0;
            drained = buffer.hasRemaining();
            announced = endOfStream ? 0 : Math.max(announced - count, 0);
            return count;
        } catch (IOException e) {
            drained = false;
            reset |= RESET.equals(e.getMessage());
            throw asSocketException(e);
        } finally {
            readTurn.unlock();
        }
    }

    /**
     * Announced bytes are read without a switch. A loop that reads until none are available, as a TLS socket's close
     * does, would otherwise let a peer on the same hub refill the socket for ever.
     */
    private void giveWayBeforeRead(Handle<SocketChannel> handle, SocketDeadline deadline) throws IOException {
        if (!Readiness.mayWaitUnasked() || (announced == 0 && !drained)) {
            Readiness.shareHub();
        } else if (announced == 0) {
            // After a short read, another would nearly always find nothing, so ask the selector first.
            handle.await(SelectionKey.OP_READ, deadline.nanosLeftOrMoment());
        }
    }

    private void write(byte[] bytes, int start, int end) throws IOException {
        SocketDeadline.ENDLESS.takeTurn(writeTurn);
        try {
            Handle<SocketChannel> handle = socket.handle();
            // Socket answers an interrupt with close(). A TLS socket writes in that, is interrupted again, and closes
            // again.
            if (writeWasInterrupted) {
                throw Handle.closed();
            }
            if (tlsClose.isOvertaken()) {
                socket.shutdownOutput(); // The record that is dropped here would make nonsense of any after it.
                throw new SocketException("Socket closed");
            }
            for (int position = start; position < end; ) {
                Readiness.shareHub();
                ByteBuffer buffer = ByteBuffer.wrap(bytes, position, Math.min(end - position, MOST_PER_CALL));
                position += handle.retry(
                        SelectionKey.OP_WRITE, SocketDeadline.ENDLESS, channel -> tryWrite(channel, buffer));
            }
        } catch (IOException e) {
            writeWasInterrupted |= e instanceof InterruptedIOException;
            throw asSocketException(e);
        } finally {
            tlsClose.writeEnded();
            writeTurn.unlock();
        }
    }

    private static @Nullable Integer tryWrite(SocketChannel channel, ByteBuffer buffer) throws IOException {
        try {
            return unlessZero(channel.write(buffer));
        } catch (ClosedChannelException _) { // The handle holds the channel open, so only its output is shut.
            throw new SocketException("Broken pipe");
        }
    }

    /** Every failure of an open socket is a {@link SocketException}, which a channel's often is not. The JDK's has no cause. */
    private IOException asSocketException(IOException e) throws IOException {
        if (e.getClass() == InterruptedIOException.class
                && !Thread.currentThread().isVirtual()) {
            socket.handle().close(); // As Socket does on a virtual thread, lest the next user read this one's answer.
            return new SocketException("Closed by interrupt");
        }
        return e instanceof SocketException || e instanceof InterruptedIOException
                ? e
                : new SocketException(e.getMessage());
    }

    private static @Nullable Integer unlessZero(int count) {
        return count == 0 ? null : count;
    }
}

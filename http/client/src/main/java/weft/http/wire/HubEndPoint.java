package weft.http.wire;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.eclipse.jetty.io.AbstractEndPoint;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;
import weft.hub.Descriptor;
import weft.hub.Watch;

/** A connected socket on the hub's selector, as Jetty sees it. All of its connection's work goes through it to the executor. */
public final class HubEndPoint extends AbstractEndPoint implements Executor {
    /** After this many full reads in a row, a fast peer waits for the next poll like the rest. */
    private static final int READS_PER_TURN = 16;

    /** A read of this size is part of a stream, of which more has probably come meanwhile. */
    private static final int STREAMING = 32 * 1024;

    private final SocketChannel channel;
    private final Descriptor descriptor;
    private final BufferPool buffers;
    private final HubExecutor executor;

    private final Runnable onReadable;
    private final Runnable onWritable;
    private Watch watch;
    private Runnable onClosed = () -> {};
    private Consumer<Throwable> onFailure = this::close;
    private int readsLeft;
    private boolean deferred;
    private boolean closing;
    private @Nullable IOException writeFailure;

    /** It has no idle time-out, since only an exchange knows whose silence it is. */
    HubEndPoint(HubExecutor executor, BufferPool buffers, SocketChannel channel, Descriptor descriptor)
            throws ClosedChannelException {
        super(executor);
        this.channel = channel;
        this.descriptor = descriptor;
        this.watch = Watch.of(executor.hub(), descriptor);
        this.buffers = buffers;
        this.executor = executor;

        Runnable read = contained(this::readable);
        Runnable write = contained(getWriteFlusher()::completeWrite);
        this.onReadable = () -> executor.execute(read);
        this.onWritable = () -> executor.execute(write);
    }

    public BufferPool buffers() {
        return buffers;
    }

    /** Has the executor's new hub watch the socket, and catches up on what has come meanwhile. */
    void moveHere() {
        try {
            watch = Watch.of(executor.hub(), descriptor);
            onReadable.run();
            onWritable.run();
        } catch (ClosedChannelException e) {
            fail(e);
        }
    }

    /** Whether what is written may still arrive. */
    boolean isWritable() {
        return isOpen() && writeFailure == null;
    }

    void whenClosed(Runnable listener) {
        onClosed = listener;
    }

    void whenFailed(Consumer<Throwable> listener) {
        onFailure = listener;
    }

    public void fail(Throwable cause) {
        onFailure.accept(cause);
    }

    /** Closes it, once the socket has been offered what is waiting to be written, and what the task writes. */
    public void closeAfter(Runnable goodbye) {
        if (isOpen() && !closing) {
            closing = true;
            getWriteFlusher().completeWrite();
            goodbye.run();
        }
        close();
    }

    /** Whatever the task throws, an Error too, fails this connection and no other. */
    @Override
    public void execute(Runnable task) {
        executor.execute(contained(task));
    }

    /** Unlike Jetty's own, this does not pass a reset off as the end of the stream, which may end a body. */
    @Override
    public int fill(ByteBuffer buffer) throws IOException {
        if (isInputShutdown()) {
            return -1;
        }
        if (readsLeft == 0) {
            return 0;
        }
        int start = BufferUtil.flipToFill(buffer);
        int count;
        try {
            count = channel.read(buffer);
            executor.countRead(count);
            // After a short read, another would nearly always find nothing, so wait for the selector.
            readsLeft = buffer.hasRemaining() && count < STREAMING ? 0 : readsLeft - 1;
        } finally {
            BufferUtil.flipToFlush(buffer, start);
        }
        if (count < 0 && writeFailure != null) {
            throw writeFailure;
        }
        if (count < 0) {
            shutdownInput();
        }
        return count;
    }

    /** A caller's write is left to the executor. System calls in a row are cheaper than the same ones far apart. */
    @Override
    public boolean flush(ByteBuffer... buffers) throws IOException {
        if (!isOpen()) {
            throw new ClosedChannelException();
        }
        if (!executor.isRunningTasks() && !closing) {
            deferred = true;
            return false;
        }
        for (ByteBuffer buffer : buffers) {
            if (BufferUtil.hasContent(buffer)) {
                write(buffer);
            }
            if (BufferUtil.hasContent(buffer)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public Object getTransport() {
        return channel;
    }

    @Override
    public @Nullable SocketAddress getLocalSocketAddress() {
        return channel.socket().getLocalSocketAddress();
    }

    @Override
    public @Nullable SocketAddress getRemoteSocketAddress() {
        return channel.socket().getRemoteSocketAddress();
    }

    @Override
    public void onClose(@Nullable Throwable cause) {
        super.onClose(cause);
        Connection connection = getConnection();
        if (connection != null) {
            execute(() -> connection.onClose(cause));
        }
        onClosed.run();
    }

    @Override
    protected void needsFillInterest() {
        watch.listen(SelectionKey.OP_READ, onReadable);
    }

    @Override
    protected void onIncompleteFlush() {
        if (deferred) {
            deferred = false;
            onWritable.run();
        } else {
            watch.listen(SelectionKey.OP_WRITE, onWritable);
        }
    }

    @Override
    protected void doShutdownOutput() {
        try {
            channel.shutdownOutput();
        } catch (IOException _) {
            // The peer has gone already.
        }
    }

    @Override
    protected void doClose() {
        descriptor.close();
    }

    /** A server may answer and hang up before it has read the request. So a failure waits until that answer is read. */
    private void write(ByteBuffer buffer) {
        try {
            channel.write(buffer);
        } catch (IOException e) {
            writeFailure = e;
            buffer.position(buffer.limit());
        }
    }

    private Runnable contained(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                HubExecutor.passOnKill(e);
                fail(e);
            }
        };
    }

    private void readable() {
        readsLeft = READS_PER_TURN;
        getFillInterest().fillable();
    }
}

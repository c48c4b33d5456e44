package weft.http.engine;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.call.Fetch;
import weft.http.call.RealReply;
import weft.http.call.ReplyHead;
import weft.http.call.StopSignal;
import weft.http.url.Url;
import weft.hub.Outcome;

/** A reply's body, as the user's code gets it. Any thread may read or close it. */
public final class ResponseBody extends InputStream {
    public static final Cleaner CLEANER = Cleaner.create();

    private final ReplyHead head;
    private final Source source;
    private final boolean releasesAtEnd;
    private Function<Exception, Exception> onFailure = Function.identity();
    /** Null in a body handler, whose caller closes the reply. */
    private Cleaner.@Nullable Cleanable cleanable;

    private boolean ended;

    /** With {@code releasesAtEnd}, the connection and the slot are free as soon as the last byte has been read. */
    ResponseBody(Fetch fetch, RealReply reply, boolean releasesAtEnd) {
        this.head = reply.head();
        this.source = new Source(fetch, reply);
        this.releasesAtEnd = releasesAtEnd;
    }

    /** For a body that outlives its call. It is closed when the request is aborted, or when it is garbage collected. */
    ResponseBody outlivingItsCall(Url url) {
        Source closing = source; // The cleaner must not refer to this body.
        Throwable opening = source.fetch.mayBeLeftOpen() ? null : new Throwable("It was opened here");
        closing.outliveCall();
        cleanable = CLEANER.register(this, () -> {
            if (closing.release() && opening != null) {
                // Only the host is named, since the rest of a URL may hold a key.
                System.getLogger("weft.http")
                        .log(Level.WARNING, "A response from " + url.authority() + " was never closed", opening);
            }
        });
        return this;
    }

    /** Has what a read throws pass through the function, after any earlier one. Call before the body is shared. */
    public ResponseBody failingAs(UnaryOperator<Exception> translation) {
        onFailure = onFailure.andThen(translation);
        return this;
    }

    public ReplyHead head() {
        return head;
    }

    public Fetch fetch() {
        return source.fetch;
    }

    @Override
    public int read() throws IOException {
        return read(-1, body -> endIfNegative(body.read()));
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return length == 0 ? 0 : read(-1, body -> endIfNegative(body.read(bytes, offset, length)));
    }

    @Override
    public int available() throws IOException {
        return read(0, InputStream::available);
    }

    @Override
    public byte[] readAllBytes() throws IOException {
        return read(new byte[0], body -> endAfter(body.readAllBytes()));
    }

    /** The writes are made outside the lock, or one that blocks would hold up a close. */
    @Override
    public long transferTo(OutputStream out) throws IOException {
        return read(
                0L,
                body -> endAfter(body.transferTo(new FilterOutputStream(out) {
                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        source.reading.unlock();
                        try {
                            out.write(bytes, offset, length);
                        } finally {
                            source.reading.lock();
                        }
                        var _ = source.body();
                    }
                })));
    }

    @Override
    public void close() {
        if (cleanable != null) {
            release();
        }
    }

    void release() {
        var _ = source.release();
        if (cleanable != null) {
            cleanable.clean();
        }
    }

    private <T> T read(T atEnd, Weft.Mapper<InputStream, T, IOException> read) throws IOException {
        source.reading.lock();
        try {
            return ended ? atEnd : Exits.translating(() -> read.apply(source.body()));
        } catch (IOException | RuntimeException e) {
            throw Outcome.rethrow(onFailure.apply(e));
        } finally {
            source.reading.unlock();
            Reference.reachabilityFence(this);
        }
    }

    private int endIfNegative(int result) {
        return result < 0 ? endAfter(result) : result;
    }

    private <T> T endAfter(T result) {
        if (releasesAtEnd) {
            ended = true;
            release();
        }
        return result;
    }

    /** The reply, until it is released. */
    private static final class Source implements Runnable {
        final Fetch fetch;
        final ReentrantLock reading = new ReentrantLock();
        private @Nullable RealReply reply;
        private volatile boolean endsFetch;

        Source(Fetch fetch, RealReply reply) {
            this.fetch = fetch;
            this.reply = reply;
        }

        void outliveCall() {
            endsFetch = true;
            List<StopSignal> aborts = fetch.cancellation().aborts();
            aborts.forEach(signal -> signal.addListener(this));
            if (aborts.stream().anyMatch(StopSignal::hasFired)) {
                run();
            }
        }

        InputStream body() throws IOException {
            if (reply == null) {
                fetch.cancellation().throwIfCancelled();
                throw new IOException("The response is closed");
            }
            return reply.body();
        }

        @Override
        public void run() {
            var _ = release();
        }

        /** A decoder must not be closed in mid-read, so a read that waits is first made to fail. Returns whether it was open. */
        boolean release() {
            if (!reading.tryLock()) {
                fetch.cancellation().closeResponse();
                reading.lock();
            }
            try (RealReply open = reply) {
                reply = null;
                if (endsFetch) {
                    fetch.trail().end();
                    fetch.cancellation().aborts().forEach(signal -> signal.removeListener(this));
                }
                return open != null;
            } finally {
                reading.unlock();
            }
        }
    }
}

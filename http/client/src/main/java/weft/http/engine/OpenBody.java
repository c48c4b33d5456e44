package weft.http.engine;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.call.ReplyHead;

/** The body of a response that has outlived its call. Any thread may read or close it, and one that is dropped closes itself. */
public final class OpenBody extends HandlerBody {
    private static final Cleaner LEAKS = Cleaner.create();

    private final RealReply reply;
    private final UnaryOperator<FetchException> onFailure;
    private final Release release;
    private final Cleaner.Cleanable cleanable;
    private final ReentrantLock reading = new ReentrantLock();
    private volatile boolean closed;

    OpenBody(RealReply reply, RealCall call, UnaryOperator<FetchException> onFailure) {
        super(reply, true);
        this.reply = reply;
        this.onFailure = onFailure;
        this.release = new Release(reply, call);
        this.cleanable = LEAKS.register(this, release);
    }

    public ReplyHead head() {
        return reply.head();
    }

    /** The writes are made outside the lock, or one that blocks would hold up a close. */
    @Override
    public long transferTo(OutputStream out) throws IOException {
        return ByteStreams.copy(this, out);
    }

    /** A decoder must not be closed in mid-read, so a read that waits is first made to fail. */
    @Override
    public void close() {
        closed = true;
        if (!reading.tryLock()) {
            reply.abort();
            reading.lock();
        }
        try {
            release();
        } finally {
            reading.unlock();
        }
    }

    @Override
    <T> T guarded(Weft.Computation<T, IOException> read) throws IOException {
        reading.lock();
        try {
            if (closed) {
                throw new IOException("The response is closed");
            }
            return super.guarded(read);
        } catch (FetchException e) {
            throw closed ? new IOException("The response is closed", e) : onFailure.apply(e);
        } finally {
            reading.unlock();
            Reference.reachabilityFence(this);
        }
    }

    @Override
    void release() {
        release.wanted = true;
        cleanable.clean();
    }

    /** It must not refer to the body, or that could never be found unreachable. */
    private static final class Release implements Runnable {
        private final RealReply reply;
        private final RealCall call;

        /** Null for a verbatim request, whose caller need not close it. */
        private final @Nullable Throwable opening;

        private volatile boolean wanted;

        Release(RealReply reply, RealCall call) {
            this.reply = reply;
            this.call = call;
            this.opening = call.request().has(RealRequest.Option.VERBATIM) ? null : new Throwable("It was opened here");
        }

        @Override
        public void run() {
            call.trail().end();
            try (reply) {
                if (!wanted && opening != null) { // Only the host is named, since the rest of a URL may hold a key.
                    System.getLogger("weft.http")
                            .log(
                                    Level.WARNING,
                                    "A response from " + call.target().authority() + " was never closed",
                                    opening);
                }
            }
        }
    }
}

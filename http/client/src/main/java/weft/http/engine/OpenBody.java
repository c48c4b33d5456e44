package weft.http.engine;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import weft.Weft;
import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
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
        private final Throwable opening = new Throwable("It was opened here");
        private volatile boolean wanted;

        Release(RealReply reply, RealCall call) {
            this.reply = reply;
            this.call = call;
        }

        @Override
        public void run() {
            call.trail().end();
            try (reply) {
                if (!wanted) { // Only the host is named, since the rest of a URL may hold a key.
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

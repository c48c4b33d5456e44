package weft.http.engine;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import weft.http.body.Content;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.steps.Interceptor;
import weft.http.wire.BodyStream;
import weft.hub.Outcome;
import weft.hub.StandIn;

/**
 * One fetch by a thread that is no tasklet. The fetch runs on the fetcher's own hub, and the user's steps
 * on that thread, where they see its context and can block without holding up other threads' fetches.
 */
final class PlainCaller {
    private static final ScopedValue<PlainCaller> OF_TASKLET = ScopedValue.newInstance();

    private final OwnHub hub;
    private final StandIn standIn = new StandIn();

    PlainCaller(OwnHub hub) {
        this.hub = hub;
    }

    /** The caller that the running tasklet fetches for, if that is a plain thread. */
    static @Nullable PlainCaller ofCurrentTasklet() {
        return OF_TASKLET.isBound() ? OF_TASKLET.get() : null;
    }

    <T extends @Nullable Object> T fetch(Callable<T> work) {
        try {
            return standIn.run(
                    hub::submit, () -> ScopedValue.where(OF_TASKLET, this).call(work::call));
        } catch (Exception e) {
            throw hub.translate(e);
        }
    }

    /** For the tasklet. A reply that the step passes on untouched costs no further change of threads. */
    RealReply runStep(Interceptor step, RealCall call, Interceptor.Chain rest) {
        Set<RealReply> originals = ConcurrentHashMap.newKeySet();
        Interceptor.Chain fromThread = next -> {
            RealReply original = runOnHub(() -> rest.send(next));
            originals.add(original);
            return original;
        };
        RealReply passedOn;
        try {
            passedOn = standIn.asTaskletOnThread(() -> step.send(call, fromThread));
        } catch (Exception e) {
            throw Outcome.rethrow(e);
        }
        return originals.contains(passedOn) ? passedOn : usedOnThread(passedOn);
    }

    /** For the tasklet. A body's stream or writer is the user's code too. */
    RealCall withBodyOnThread(RealCall call) {
        RealRequest.Body body = call.request().body();
        return body == null || !body.content().runsUserCode()
                ? call
                : call.withRequest(
                        call.request().withBody(new RealRequest.Body(body.type(), new OnThread(body.content()))));
    }

    /** A body that the step has wrapped is the user's code too. */
    private RealReply usedOnThread(RealReply reply) {
        InputStream body = new BodyStream() {
            @Override
            protected int readSome(byte[] bytes, int offset, int length) {
                return runOnThread(() -> reply.body().read(bytes, offset, length));
            }
        };
        return reply.wrapped(body, () -> {
            var _ = runOnThread(() -> {
                reply.close();
                return true;
            });
        });
    }

    /** Any caller but the stand-in does the work itself. */
    private <T extends @Nullable Object> T runOnThread(Callable<T> work) {
        try {
            return standIn.isItsTasklet() ? standIn.onThread(work) : work.call();
        } catch (Exception e) {
            throw Outcome.rethrow(e);
        }
    }

    /** A step may have passed the work on to a thread of its own. */
    private <T extends @Nullable Object> T runOnHub(Callable<T> work) {
        try {
            if (standIn.isItsThread()) {
                return standIn.onTasklet(work);
            }
            return standIn.isOnItsHub() ? work.call() : hub.call(work);
        } catch (Exception e) {
            throw Outcome.rethrow(e);
        }
    }

    private final class OnThread implements Content {
        private final Content content;

        OnThread(Content content) {
            this.content = content;
        }

        @Override
        public long length() throws IOException {
            return content.length();
        }

        @Override
        public void writeTo(OutputStream out) {
            try {
                var _ = standIn.asTaskletOnThread(() -> {
                    content.writeTo(out);
                    return true;
                });
            } catch (Exception e) {
                throw Outcome.rethrow(e);
            }
        }

        @Override
        public boolean isSpent() {
            return content.isSpent();
        }

        @Override
        public boolean runsUserCode() {
            return false;
        }
    }
}

package weft.http.engine;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import weft.TaskletExit;
import weft.http.FetchException;
import weft.http.call.FetchCancellation;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.TrailRecorder;
import weft.http.steps.Interceptor;
import weft.hub.Cancellation;
import weft.hub.Fiber;
import weft.hub.Outcome;
import weft.hub.ThreadCancellation;

/** Runs a step of the user's where its caller is, and keeps track of the replies that it gets. */
public record UserStep(Interceptor step) implements Interceptor {
    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        Branches branches = new Branches(rest);
        try {
            return branches.passOn(call, call.cancellation().guard(() -> step.send(call, branches)));
        } catch (Throwable thrown) {
            branches.close();
            // A step cannot throw an InterruptedException, so it wraps that, and often forgets the flag.
            if (Fiber.currentOrNull() == null
                    && Cancellation.causes(thrown).anyMatch(InterruptedException.class::isInstance)) {
                throw ThreadCancellation.interrupted(thrown);
            }
            throw thrown;
        }
    }

    /** A body of the step's own making may block in ways that only an interrupt ends. */
    private static final class GuardedBody extends FilterInputStream {
        private final FetchCancellation cancellation;

        GuardedBody(InputStream body, FetchCancellation cancellation) {
            super(body);
            this.cancellation = cancellation;
        }

        @Override
        public int read() throws IOException {
            return cancellation.guard(() -> in.read());
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            return cancellation.guard(() -> in.read(bytes, offset, length));
        }
    }

    /** Each {@code rest.send} of one run of the step. A reply that it drops must not keep its slot. */
    private static final class Branches implements Chain {
        private record Branch(TrailRecorder trail, RealReply reply) {}

        private final Chain rest;
        private final List<Branch> all = new CopyOnWriteArrayList<>();
        private final Thread stepsOwn = Thread.currentThread();
        private volatile boolean closed;

        Branches(Chain rest) {
            this.rest = rest;
        }

        /** The step may call this from other tasklets or threads, several at once. */
        @Override
        public RealReply send(RealCall call) throws FetchException {
            RealCall own = Thread.currentThread().equals(stepsOwn) ? call : call.forked();
            try {
                RealReply reply = rest.send(own);
                all.add(new Branch(own.trail(), reply));
                if (closed) {
                    reply.close();
                }
                return reply;
            } catch (TaskletExit exit) {
                throw Outcome.rethrow(Exits.translate(exit));
            }
        }

        @SuppressWarnings("ReferenceEquality") // A head tells which branch a wrapped reply came from.
        RealReply passOn(RealCall call, RealReply reply) {
            boolean hasOurBody = false;
            for (Branch branch : all) {
                if (branch.reply.head() == reply.head()) {
                    call.trail().follow(branch.trail);
                }
                hasOurBody |= branch.reply.body() == reply.body();
            }
            RealReply guarded =
                    hasOurBody ? reply : reply.withBody(new GuardedBody(reply.body(), call.cancellation()), () -> {});
            return guarded.thenOnClose(this::close);
        }

        void close() {
            closed = true;
            List.copyOf(all).reversed().forEach(branch -> branch.reply.close());
        }
    }
}

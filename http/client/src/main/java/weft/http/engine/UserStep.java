package weft.http.engine;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import weft.TaskletExit;
import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.TrailRecorder;
import weft.http.steps.Interceptor;
import weft.hub.Fiber;

/** Runs a step of the user's where its caller is, and keeps track of the replies that it gets. */
record UserStep(Interceptor step) implements Interceptor {
    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        Branches branches = new Branches(rest);
        try {
            PlainCaller caller = PlainCaller.ofCurrentTasklet();
            RealReply passedOn = caller == null ? step.send(call, branches) : caller.runStep(step, call, branches);
            return branches.passOn(call, passedOn);
        } catch (Throwable failedOrKilled) {
            branches.close();
            throw failedOrKilled;
        }
    }

    /** Each {@code rest.send} of one run of the step. A reply that it drops must not keep its slot. */
    private static final class Branches implements Chain {
        private record Branch(TrailRecorder trail, RealReply reply) {}

        private final Chain rest;
        private final List<Branch> all = new CopyOnWriteArrayList<>();
        private final Fiber stepsOwn = Fiber.current("A step");
        private volatile boolean closed;

        Branches(Chain rest) {
            this.rest = rest;
        }

        /** The step may call this from tasklets that it has spawned, several at once. */
        @Override
        public RealReply send(RealCall call) throws FetchException {
            Fiber fiber = stepsOwn.hub().requireFiber("The rest of the steps");
            RealCall own = fiber.equals(stepsOwn) ? call : call.forked();
            try {
                RealReply reply = rest.send(own);
                all.add(new Branch(own.trail(), reply));
                if (closed) {
                    reply.close();
                }
                return reply;
            } catch (TaskletExit exit) {
                throw Kills.soften(exit);
            }
        }

        @SuppressWarnings("ReferenceEquality") // A head tells which branch a wrapped reply came from.
        RealReply passOn(RealCall call, RealReply reply) {
            for (Branch branch : all) {
                if (branch.reply.head() == reply.head()) {
                    call.trail().follow(branch.trail);
                }
            }
            return reply.thenOnClose(this::close);
        }

        void close() {
            closed = true;
            List.copyOf(all).reversed().forEach(branch -> branch.reply.close());
        }
    }
}

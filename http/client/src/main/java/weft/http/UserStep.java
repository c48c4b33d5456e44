package weft.http;

import java.util.ArrayList;
import java.util.List;
import weft.TaskletExit;
import weft.hub.Fiber;

/** Runs a step of the user's where its caller is, and keeps track of the replies that it gets. */
record UserStep(Step step) implements Step {
    @Override
    public Reply send(Call call, Rest rest) throws FetchException {
        Branches branches = new Branches(rest);
        try {
            PlainCaller caller = PlainCaller.ofCurrentTasklet();
            Reply passedOn = caller == null ? step.send(call, branches) : caller.runStep(step, call, branches);
            return branches.passOn(call, passedOn);
        } catch (Throwable failedOrKilled) {
            branches.close();
            throw failedOrKilled;
        }
    }

    /** Each {@code rest.send} of one run of the step. A reply that it drops must not keep its slot. */
    private static final class Branches implements Rest {
        private record Branch(Journal journal, Reply reply) {}

        private final Rest rest;
        private final List<Branch> all = new ArrayList<>(1);
        private boolean closed;

        Branches(Rest rest) {
            this.rest = rest;
        }

        /** The step may call this from tasklets that it has spawned, several at once. */
        @Override
        public Reply send(Call call) throws FetchException {
            Fiber fiber = call.fiber().hub().requireFiber("The rest of the steps");
            Call own = fiber.equals(call.fiber()) ? call : call.forkedFor(fiber);
            try {
                Reply reply = rest.send(own);
                all.add(new Branch(own.journal(), reply));
                if (closed) {
                    reply.close();
                }
                return reply;
            } catch (TaskletExit exit) {
                throw Kills.soften(exit);
            }
        }

        @SuppressWarnings("ReferenceEquality") // A head tells which branch a wrapped reply came from.
        Reply passOn(Call call, Reply reply) {
            for (Branch branch : all) {
                if (branch.reply.head() == reply.head()) {
                    call.journal().follow(branch.journal);
                }
            }
            return new Reply(reply.head(), reply.body(), () -> {
                try {
                    reply.close();
                } finally {
                    close();
                }
            });
        }

        void close() {
            closed = true;
            List.copyOf(all).reversed().forEach(branch -> branch.reply.close());
        }
    }
}

package weft.http;

import java.io.BufferedInputStream;
import java.io.InputStream;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weft.hub.Outcome;
import weft.hub.StandIn;

/**
 * One fetch by a thread that is no tasklet. The fetch runs on the fetcher's own hub, and the user's steps and body handler
 * on that thread, where they see its context and can block without holding up other threads' fetches.
 */
final class PlainCaller {
    private static final ScopedValue<PlainCaller> OF_TASKLET = ScopedValue.newInstance();
    private static final int BLOCK = 64 * 1024;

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

    <T extends @Nullable Object> Fetcher.BodyHandler<T> onThread(Fetcher.BodyHandler<T> handler) {
        return (head, body) ->
                runOnThread(() -> handler.handle(head, new BufferedInputStream(readVia(this::runOnHub, body), BLOCK)));
    }

    /** For the tasklet. A reply that the step passes on untouched costs no further change of threads. */
    Reply runStep(Step step, Call call, Step.Rest rest) {
        Map<Reply, Reply> originals = Collections.synchronizedMap(new IdentityHashMap<>());
        Step.Rest fromThread = next -> {
            Reply original = runOnHub(() -> rest.send(next));
            Reply lent = usedVia(this::runOnHub, original);
            originals.put(lent, original);
            return lent;
        };
        Reply passedOn;
        try {
            passedOn = standIn.asTaskletOnThread(() -> step.send(call, fromThread));
        } catch (Exception e) {
            throw Outcome.rethrow(e);
        }
        Reply original = originals.get(passedOn);
        return original != null ? original : usedVia(this::runOnThread, passedOn);
    }

    private static Reply usedVia(Function<Callable<Integer>, Integer> runner, Reply reply) {
        return new Reply(reply.head(), readVia(runner, reply.body()), () -> {
            var _ = runner.apply(() -> {
                reply.close();
                return 0;
            });
        });
    }

    private static InputStream readVia(Function<Callable<Integer>, Integer> runner, InputStream body) {
        return new BodyStream() {
            @Override
            int readSome(byte[] bytes, int offset, int length) {
                return runner.apply(() -> body.read(bytes, offset, length));
            }
        };
    }

    /** A tasklet that a step has spawned does the work itself. */
    private <T extends @Nullable Object> T runOnThread(Callable<T> work) {
        try {
            return standIn.isItsTasklet() ? standIn.onThread(work) : work.call();
        } catch (Exception e) {
            throw Outcome.rethrow(e);
        }
    }

    /** A step or a handler may have passed the work on to a thread of its own. */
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
}

package weft.net;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import weft.Weft;
import weft.hub.Outcome;

/** The kinds of thread that use a socket. Each waits in its own way. */
enum Caller {
    TASKLET,
    PLATFORM,
    VIRTUAL;

    /** Starts the work on a new thread of this kind; a tasklet gets a hub of its own. */
    <T> Future<T> start(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(this == TASKLET ? () -> Weft.run(work) : work);
        (this == VIRTUAL ? Thread.ofVirtual() : Thread.ofPlatform().daemon()).start(task);
        return task;
    }

    <T> T call(Callable<T> work) throws Exception {
        try {
            return start(work).get();
        } catch (ExecutionException e) {
            throw Outcome.rethrow(e.getCause());
        }
    }
}

package weft.http.engine;

import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import weft.BackgroundHub;
import weft.Weft;

/** Where the callers of one run are. */
enum CallerKind {
    PLATFORM_THREADS,
    VIRTUAL_THREADS,
    TASKLETS,
    SHORT_HUBS,
    MIXED;

    /** @param nth which caller of the run this is */
    Future<?> start(int nth, BackgroundHub sharedHub, Weft.Action<?> caller) {
        return switch (this) {
            case PLATFORM_THREADS -> on(Thread.ofPlatform().daemon(), caller);
            case VIRTUAL_THREADS -> on(Thread.ofVirtual(), caller);
            case TASKLETS -> sharedHub.submit(caller);
            case SHORT_HUBS -> on(Thread.ofPlatform().daemon(), () -> Weft.run(caller));
            case MIXED -> values()[nth % (values().length - 1)].start(nth, sharedHub, caller);
        };
    }

    private static Future<?> on(Thread.Builder thread, Weft.Action<?> caller) {
        FutureTask<Boolean> task = new FutureTask<>(() -> {
            caller.run();
            return true;
        });
        thread.start(task);
        return task;
    }
}

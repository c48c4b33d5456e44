package weft.cli;

import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import weft.Tasklet;
import weft.Weft;

/** Turns Ctrl-C into a kill of the work, and keeps the JVM alive for a moment, until the files are in order. */
final class Interruption implements AutoCloseable {
    private static final int PATIENCE_SECONDS = 5;

    private final CountDownLatch tidy = new CountDownLatch(1);
    private final CompletableFuture<Boolean> signalled = new CompletableFuture<>();

    Interruption() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            signalled.complete(true);
            try {
                var _ = tidy.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
            } catch (InterruptedException _) {
                // The JVM ends either way.
            }
        }));
    }

    /** Runs the work on a hub, and returns false if it was interrupted. */
    boolean run(Weft.Action<?> work) throws Exception {
        // A stall report is advice to a programmer, which the command's user could not act on.
        return Weft.hub().stallThreshold(ChronoUnit.FOREVER.getDuration()).run(() -> {
            Tasklet<?> worker = Weft.spawn(() -> Weft.scope(work));
            var _ = signalled.thenRun(worker::kill);
            worker.awaitEnd();
            return worker.state() == Tasklet.State.DONE;
        });
    }

    @Override
    public void close() {
        tidy.countDown();
    }
}

package weft.bench.released;

import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

final class Threads {
    interface Job {
        void run() throws Exception;
    }

    private Threads() {}

    /** Gives each job a thread, and waits for them all. */
    static void together(Job... jobs) throws Exception {
        List<FutureTask<Boolean>> tasks = Stream.of(jobs)
                .map(job -> new FutureTask<>(() -> {
                    job.run();
                    return true;
                }))
                .toList();
        tasks.forEach(task -> new Thread(task).start());
        for (FutureTask<Boolean> task : tasks) {
            task.get();
        }
    }
}

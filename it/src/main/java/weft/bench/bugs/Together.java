package weft.bench.bugs;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;

/** Runs pieces of work on a thread each, and waits for them all. */
final class Together {
    interface Work {
        void run() throws Exception;
    }

    private Together() {}

    static void run(Work... pieces) throws Exception {
        List<FutureTask<?>> tasks = new ArrayList<>();
        for (Work work : pieces) {
            FutureTask<Boolean> task = new FutureTask<>(() -> {
                work.run();
                return true;
            });
            tasks.add(task);
            new Thread(task, "worker-" + tasks.size()).start();
        }
        for (FutureTask<?> task : tasks) {
            task.get();
        }
    }
}

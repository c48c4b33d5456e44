package weft.bench.bugs;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A task is counted after it is handed to the pool. If it ends first, the count touches zero, and the walk seems to be over. */
public final class EarlyFinish {
    private static final Map<String, List<String>> FOLDERS = Map.of(
            "/", List.of("/docs", "/src"), "/docs", List.of("/docs/guide"), "/src", List.of("/src/main", "/src/test"));

    private final ExecutorService pool = Executors.newFixedThreadPool(3);
    private final AtomicInteger pending = new AtomicInteger(1);
    private final CountDownLatch finished = new CountDownLatch(1);
    private final Set<String> visited = ConcurrentHashMap.newKeySet();
    private final boolean fixed;

    private EarlyFinish(boolean fixed) {
        this.fixed = fixed;
    }

    private void visit(String folder) {
        visited.add(folder);
        for (String child : FOLDERS.getOrDefault(folder, List.of())) {
            if (fixed) {
                pending.incrementAndGet();
                pool.execute(() -> visit(child));
            } else {
                pool.execute(() -> visit(child));
                pending.incrementAndGet();
            }
        }
        if (pending.decrementAndGet() == 0) {
            finished.countDown();
        }
    }

    private int countFolders() throws InterruptedException {
        pool.execute(() -> visit("/"));
        finished.await();
        return visited.size();
    }

    static void run(boolean fixed) throws Exception {
        EarlyFinish walk = new EarlyFinish(fixed);
        try {
            int folders = walk.countFolders();
            if (folders != 6) {
                throw new AssertionError("The walk ended after " + folders + " of 6 folders");
            }
        } finally {
            walk.pool.shutdown();
        }
    }

    public static void main(String[] args) throws Exception {
        run(false);
    }
}

package weft.cli.report;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Runs jobs on several threads, and passes their results on in the order of the jobs, on the caller's thread. Unlike
 * {@code Gatherers.mapConcurrent}, it limits the jobs in hand by their weight: many small ones go ahead while a large one takes
 * its time, and a job over the limit runs alone.
 */
public final class OrderedPool<T> implements AutoCloseable {
    private record Job<T>(long weight, CompletableFuture<T> result) {}

    private final ExecutorService threads;
    private final long mostWeight;
    private final Consumer<T> onResult;
    private final Queue<Job<T>> inHand = new ArrayDeque<>();
    private long weightInHand;

    public OrderedPool(int threads, long mostWeight, Consumer<T> onResult) {
        this.threads = Executors.newFixedThreadPool(
                threads, Thread.ofPlatform().name("weft-worker-", 1).daemon().factory());
        this.mostWeight = mostWeight;
        this.onResult = onResult;
    }

    /** Waits for room. Like {@link #finish}, it throws what an earlier job has thrown. */
    public void submit(long weight, Supplier<T> job) {
        passOnUntil(mostWeight - weight);
        inHand.add(new Job<>(weight, CompletableFuture.supplyAsync(job, threads)));
        weightInHand += weight;
        passOnUntil(mostWeight);
    }

    /** Passes on all the results that are still to come. */
    public void finish() {
        passOnUntil(-1);
    }

    /** Drops the jobs that are left. */
    @Override
    public void close() {
        threads.shutdownNow();
    }

    private void passOnUntil(long weightLeft) {
        while (!inHand.isEmpty()
                && (weightInHand > weightLeft || inHand.element().result.isDone())) {
            Job<T> first = inHand.remove();
            weightInHand -= first.weight;
            onResult.accept(resultOf(first));
        }
    }

    private T resultOf(Job<T> job) {
        try {
            return job.result.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException thrown ? thrown : e;
        }
    }
}

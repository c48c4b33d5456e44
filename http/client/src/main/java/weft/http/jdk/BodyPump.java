package weft.http.jdk;

import com.google.common.math.LongMath;
import java.io.IOException;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.ResponseInfo;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;
import weft.TaskletExit;
import weft.http.OpenResponse;

/** Reads a response's body into a subscriber, one block ahead of its demand. */
final class BodyPump<T> implements Flow.Subscription {
    private static final int LARGEST_BLOCK = 32 * 1024;

    /** These want all of the body before they have a result, so the caller can do the pumping, and save a thread. */
    private static final Set<Class<?>> GATHERERS = Set.of(
            BodySubscribers.ofByteArray().getClass(),
            BodySubscribers.discarding().getClass());

    private final OpenResponse response;
    private final CompletableFuture<String> aborted;
    private final Runnable onEnd;

    /** Fails if the subscriber has not had all of the body. */
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    // Guarded by this.
    private long demand;
    private boolean cancelled;
    private @Nullable IllegalArgumentException misuse;

    BodyPump(OpenResponse response, CompletableFuture<String> aborted, Runnable onEnd) {
        this.response = response;
        this.aborted = aborted;
        this.onEnd = onEnd;
    }

    /** Returns the subscriber's result. The pump may go on after that. */
    @Nullable
    T deliver(BodyHandler<T> handler, ResponseInfo head) throws InterruptedException, HandlerException {
        BodySubscriber<T> subscriber = subscribe(handler, head);
        var _ = aborted.thenRun(this::wake);
        if (GATHERERS.contains(subscriber.getClass())) {
            pump(subscriber);
        } else {
            Thread.ofVirtual().name("weft-body").start(() -> pump(subscriber));
        }
        try {
            return resultOf(subscriber).get();
        } catch (InterruptedException e) {
            aborted.complete("Request cancelled");
            throw e;
        } catch (ExecutionException e) {
            throw new HandlerException(Objects.requireNonNull(e.getCause()));
        }
    }

    @Override
    public synchronized void request(long count) {
        if (count <= 0) {
            misuse =
                    new IllegalArgumentException("A subscriber must ask for at least one item, but asked for " + count);
        }
        demand = LongMath.saturatedAdd(demand, count);
        notifyAll();
    }

    @Override
    public void cancel() {
        synchronized (this) {
            cancelled = true;
            notifyAll();
        }
        response.close();
    }

    private BodySubscriber<T> subscribe(BodyHandler<T> handler, ResponseInfo head) throws HandlerException {
        try {
            BodySubscriber<T> subscriber = handler.apply(head);
            subscriber.onSubscribe(this);
            return subscriber;
        } catch (RuntimeException e) {
            finish();
            throw new HandlerException(e);
        } catch (Error e) {
            finish();
            throw e;
        }
    }

    /** A subscriber's own result comes first. But one that has cancelled, or has thrown, may never have any. */
    private CompletableFuture<T> resultOf(BodySubscriber<T> subscriber) {
        CompletableFuture<T> result = new CompletableFuture<>();
        try {
            var _ = subscriber.getBody().whenComplete((body, failure) -> {
                var _ = failure == null ? result.complete(body) : result.completeExceptionally(failure);
            });
        } catch (RuntimeException e) {
            result.completeExceptionally(e);
            cancel();
        }
        var _ = ended.exceptionally(result::completeExceptionally);
        return result;
    }

    private void pump(BodySubscriber<T> subscriber) {
        try {
            copyTo(subscriber);
            finish();
            subscriber.onComplete();
            ended.complete(true);
        } catch (Throwable thrown) {
            finish();
            fail(subscriber, thrown);
        }
    }

    private void finish() {
        response.close();
        onEnd.run();
    }

    private void fail(BodySubscriber<T> subscriber, Throwable thrown) {
        try {
            if (!isCancelled()) {
                subscriber.onError(thrown);
            }
        } finally {
            ended.completeExceptionally(thrown);
        }
        if (thrown instanceof TaskletExit kill) {
            throw kill;
        }
    }

    private void copyTo(BodySubscriber<T> subscriber) throws IOException, InterruptedException {
        long declared = response.contentLength().orElse(LARGEST_BLOCK);
        byte[] block = new byte[Math.clamp(declared, 1, LARGEST_BLOCK)];
        for (int count = read(block); count >= 0; count = read(block)) {
            awaitDemand();
            subscriber.onNext(List.of(ByteBuffer.wrap(Arrays.copyOf(block, count))));
        }
    }

    private int read(byte[] block) throws IOException {
        try {
            return response.body().read(block);
        } catch (IOException | RuntimeException e) {
            throw ClientFailures.translate(e, aborted);
        }
    }

    private synchronized void awaitDemand() throws IOException, InterruptedException {
        while (demand <= 0 && !cancelled && misuse == null && !aborted.isDone()) {
            wait();
        }
        if (misuse != null) {
            throw misuse;
        }
        if (cancelled || aborted.isDone()) {
            throw new IOException(aborted.getNow("subscription cancelled"));
        }
        demand--;
    }

    private synchronized boolean isCancelled() {
        return cancelled;
    }

    private synchronized void wake() {
        notifyAll();
    }
}

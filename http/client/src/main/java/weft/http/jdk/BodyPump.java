package weft.http.jdk;

import com.google.common.math.LongMath;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.ResponseInfo;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;
import weft.TaskletExit;
import weft.http.engine.ResponseBody;
import weft.hub.Outcome;

/**
 * Reads a response's body into a subscriber, one block ahead of its demand. No thread waits for demand, so a subscriber that is
 * dropped is garbage collected, and its response with it.
 */
final class BodyPump<T> implements Flow.Subscription {
    private static final int LARGEST_BLOCK = 32 * 1024;

    /** These want all of the body before they have a result, so the caller can do the pumping, and save a thread. */
    private static final Set<Class<?>> GATHERERS = Set.of(
            BodySubscribers.ofByteArray().getClass(),
            BodySubscribers.discarding().getClass());

    private final ResponseBody body;
    private final Abort abort;
    private final Runnable onEnd;
    private final byte[] block;
    /** Fails if the subscriber has not had all of the body. */
    private final CompletableFuture<T> broken = new CompletableFuture<>();

    private @Nullable BodySubscriber<T> subscriber;
    private int unsent;
    private volatile boolean cancelled;

    @GuardedBy("this")
    private long demand;

    @GuardedBy("this")
    private @Nullable IllegalArgumentException misuse;

    @GuardedBy("this")
    private boolean paused;

    BodyPump(ResponseBody body, Abort abort, Runnable onEnd) {
        this.body = body.failingAs(thrown -> ClientFailures.translate(thrown, abort));
        this.abort = abort;
        this.onEnd = onEnd;
        long declared = body.head().declaredLength();
        this.block = new byte[Math.clamp(declared < 0 ? LARGEST_BLOCK : declared, 1, LARGEST_BLOCK)];
    }

    /** Returns the subscriber's result. The pump may go on after that. */
    @Nullable
    T deliver(BodyHandler<T> handler, ResponseInfo head) throws InterruptedException, HandlerException {
        BodySubscriber<T> receiver = subscribe(handler, head);
        if (GATHERERS.contains(receiver.getClass())) {
            pump();
        } else {
            WeakReference<BodyPump<T>> pump = new WeakReference<>(this);
            abort.signal.addListener(() -> Optional.ofNullable(pump.get()).ifPresent(BodyPump::resume));
            ResponseBody.CLEANER.register(this, onEnd);
            pumpOnNewThread();
        }
        try {
            return resultOf(receiver).get();
        } catch (InterruptedException e) {
            abort.fire("Request cancelled");
            throw e;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof CancellationException interrupted) {
                throw interrupted;
            }
            throw new HandlerException(Objects.requireNonNull(e.getCause()));
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    @Override
    public synchronized void request(long count) {
        if (count <= 0) {
            misuse =
                    new IllegalArgumentException("A subscriber must ask for at least one item, but asked for " + count);
        }
        demand = LongMath.saturatedAdd(demand, count);
        resume();
    }

    @Override
    public void cancel() {
        cancelled = true;
        body.close();
        resume();
    }

    private BodySubscriber<T> subscribe(BodyHandler<T> handler, ResponseInfo head) throws HandlerException {
        try {
            BodySubscriber<T> made = handler.apply(head);
            subscriber = made;
            made.onSubscribe(this);
            return made;
        } catch (RuntimeException | Error e) {
            finish();
            throw Outcome.rethrow(e instanceof Error ? e : new HandlerException(e));
        }
    }

    /** The subscriber's own result comes first. But one that has cancelled, or has thrown, may never have any. */
    private CompletableFuture<T> resultOf(BodySubscriber<T> receiver) {
        try {
            return receiver.getBody().toCompletableFuture().applyToEither(broken, value -> value);
        } catch (RuntimeException e) {
            cancel();
            return CompletableFuture.failedFuture(e);
        }
    }

    private synchronized void resume() {
        if (paused) {
            paused = false;
            pumpOnNewThread();
        }
    }

    private void pumpOnNewThread() {
        Thread.ofVirtual().name("weft-body").start(this::pump);
    }

    private void pump() {
        BodySubscriber<T> receiver = Objects.requireNonNull(subscriber);
        try {
            while (unsent > 0 || (unsent = body.read(block)) >= 0) {
                if (!takeDemand()) {
                    return;
                }
                receiver.onNext(List.of(ByteBuffer.wrap(Arrays.copyOf(block, unsent))));
                unsent = 0;
            }
            finish();
            receiver.onComplete();
        } catch (Throwable thrown) {
            finish();
            fail(receiver, thrown);
        }
    }

    /** Returns false if the pump is to pause. */
    private synchronized boolean takeDemand() throws IOException {
        Exception failure = misuse != null ? misuse : abort.failure();
        if (failure != null || cancelled) {
            throw Outcome.rethrow(failure != null ? failure : new IOException("subscription cancelled"));
        }
        paused = demand <= 0;
        demand -= paused ? 0 : 1;
        return !paused;
    }

    private void finish() {
        body.close();
        onEnd.run();
    }

    private void fail(BodySubscriber<T> receiver, Throwable thrown) {
        try {
            if (!cancelled) {
                receiver.onError(thrown);
            }
        } finally {
            broken.completeExceptionally(thrown);
        }
        if (thrown instanceof TaskletExit kill) {
            throw kill;
        }
    }
}

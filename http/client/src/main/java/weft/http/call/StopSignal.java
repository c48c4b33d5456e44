package weft.http.call;

import com.google.common.collect.MapMaker;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Fires once. Unlike a future, it lets a listener leave, so a long-lived signal keeps no finished fetch alive. Thread-safe. */
public final class StopSignal {
    /** In a class of its own, so that only a program that uses it loads the map's classes. */
    private static final class OfFutures {
        static final Map<Object, StopSignal> SIGNALS = new MapMaker().weakKeys().makeMap();
    }

    /** Ordered, so that a simulation's runs repeat. */
    @GuardedBy("this")
    private @Nullable Set<Runnable> listeners;

    private volatile boolean fired;

    /** The signal that fires when the future completes. The future gets one dependent, however many requests use it. */
    public static StopSignal of(CompletableFuture<?> future) {
        return OfFutures.SIGNALS.computeIfAbsent(future, _ -> {
            StopSignal signal = new StopSignal();
            var _ = future.whenComplete((_, _) -> signal.fire());
            return signal;
        });
    }

    /** Runs the listeners on the calling thread. */
    public void fire() {
        fired = true;
        takeListeners().forEach(Runnable::run);
    }

    public boolean hasFired() {
        return fired;
    }

    /** A listener that comes too late is not run: check {@link #hasFired} afterwards. */
    public synchronized void addListener(Runnable listener) {
        listeners = listeners != null ? listeners : new LinkedHashSet<>();
        listeners.add(listener);
    }

    public synchronized void removeListener(Runnable listener) {
        if (listeners != null) {
            listeners.remove(listener);
        }
    }

    private synchronized Set<Runnable> takeListeners() {
        Set<Runnable> taken = Objects.requireNonNullElse(listeners, Set.of());
        listeners = null;
        return taken;
    }
}

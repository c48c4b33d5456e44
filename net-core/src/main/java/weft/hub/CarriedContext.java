package weft.hub;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import weft.sandbox.Sandbox;

/** The application's hooks that carry context, such as a trace, from where work is handed over to where it runs. */
public final class CarriedContext {
    private static final List<UnaryOperator<Runnable>> HOOKS = new CopyOnWriteArrayList<>();

    private CarriedContext() {}

    /** Returns what removes the hook again. */
    public static Runnable add(UnaryOperator<Runnable> hook) {
        UnaryOperator<Runnable> entry = hook::apply; // The same hook may be added twice, and removed once.
        List<UnaryOperator<Runnable>> hooks = callersHooks();
        hooks.add(entry);
        return () -> hooks.remove(entry);
    }

    /** Captures the caller's context now, for the work to run in, once. */
    public static <T extends @Nullable Object> Callable<T> around(Callable<T> work) {
        List<UnaryOperator<Runnable>> hooks = callersHooks();
        if (hooks.isEmpty()) {
            return work;
        }
        AtomicReference<@Nullable Outcome<T>> outcome = new AtomicReference<>();
        Runnable wrapped = () -> outcome.set(Outcome.of(work));
        for (UnaryOperator<Runnable> hook : hooks) {
            wrapped = hook.apply(wrapped);
        }
        Runnable task = wrapped;
        return () -> {
            task.run();
            return Objects.requireNonNull(outcome.get(), "A context hook did not run its task")
                    .get();
        };
    }

    /** What a simulated host adds is its own, and ends with it. */
    private static List<UnaryOperator<Runnable>> callersHooks() {
        Sandbox sandbox = Sandbox.ofCaller();
        return sandbox == null
                ? HOOKS
                : sandbox.hostLocal(CarriedContext.class, () -> new CopyOnWriteArrayList<>(HOOKS));
    }
}

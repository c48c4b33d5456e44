package weft.hub;

import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lends a thread's thread-locals and scoped values to a tasklet that works in its place, so that a transaction holds there. */
public final class ThreadLocals {
    private static final List<VarHandle> FIELDS = Stream.of(
                    "threadLocals", "inheritableThreadLocals", "scopedValueBindings")
            .map(name -> JdkAccess.field(Thread.class, name))
            .toList();

    private ThreadLocals() {}

    /** The caller must wait while the work runs. It then finds what the work has set, as after a plain call. */
    public static <T extends @Nullable Object> Callable<T> lentTo(Callable<T> work) {
        Thread lender = Thread.currentThread();
        return () -> {
            copy(lender, Thread.currentThread());
            try {
                return work.call();
            } finally {
                copy(Thread.currentThread(), lender);
            }
        };
    }

    private static void copy(Thread from, Thread to) {
        for (VarHandle field : FIELDS) {
            field.set(to, (Object) field.get(from));
        }
    }
}

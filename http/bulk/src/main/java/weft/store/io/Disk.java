package weft.store.io;

import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.hub.Fiber;

/** File work that must not stall a hub. */
public final class Disk {
    private Disk() {}

    /** Offloads the work, and sees it through even after a kill, so that clean-up never races with it. */
    public static <T extends @Nullable Object, X extends Exception> T work(Weft.Computation<T, X> work) throws X {
        return Fiber.currentOrNull() == null ? work.compute() : Weft.shield(() -> Weft.offload(work));
    }

    public static <X extends Exception> void work(Weft.Action<X> work) throws X {
        var _ = work(() -> {
            work.run();
            return true;
        });
    }
}

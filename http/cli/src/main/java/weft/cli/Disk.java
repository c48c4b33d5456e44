package weft.cli;

import org.jspecify.annotations.Nullable;
import weft.Weft;

/** File work from a tasklet. */
final class Disk {
    private Disk() {}

    /** Offloads the work, and sees it through even after a kill, so that clean-up never races with it. */
    static <T extends @Nullable Object, X extends Exception> T work(Weft.Computation<T, X> work) throws X {
        return Weft.shield(() -> Weft.offload(work));
    }

    static <X extends Exception> void work(Weft.Action<X> work) throws X {
        Weft.shield(() -> Weft.offload(work));
    }
}

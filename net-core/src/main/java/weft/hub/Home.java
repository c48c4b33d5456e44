package weft.hub;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Ties an object without locks to the first hub that uses it, for as long as that hub lasts. */
public final class Home {
    private final AtomicReference<@Nullable Hub> hub = new AtomicReference<>();
    /** A plain copy, for the fast path. It is never set back to null. */
    private @Nullable Hub likelyHub;

    /**
     * Returns the calling fiber.
     *
     * @throws IllegalStateException naming {@code resident}, if the caller is not a fiber of this home's hub
     */
    public Fiber enter(Object resident) {
        Fiber fiber = likelyHub == null ? null : likelyHub.callingFiber();
        if (fiber == null) {
            fiber = moveIn(resident);
            likelyHub = fiber.hub();
        }
        return fiber;
    }

    private Fiber moveIn(Object resident) {
        while (true) {
            Hub owner = hub.get();
            if (owner != null && !owner.hasEnded()) {
                return owner.requireFiber(resident);
            }
            Fiber fiber = Fiber.current(resident.toString());
            if (hub.compareAndSet(owner, fiber.hub())) {
                return fiber;
            }
        }
    }
}

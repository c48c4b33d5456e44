package weft;

import org.jspecify.annotations.Nullable;
import weft.hub.CarriedContext;
import weft.hub.Fiber;
import weft.hub.Outcome;
import weft.hub.StandIn;

/** Finds the tasklet that a call is for. */
final class Callers {
    interface Work<T extends @Nullable Object> {
        T apply(Fiber fiber) throws Exception;
    }

    private Callers() {}

    /**
     * Does the work in the calling tasklet, or in the one that stands in for the calling thread. What it throws comes out
     * unwrapped.
     *
     * @throws IllegalStateException naming {@code user}, if there is neither
     */
    static <T extends @Nullable Object> T asTasklet(String user, Work<T> work) {
        try {
            Fiber fiber = Fiber.currentOrNull();
            StandIn standIn = fiber == null ? StandIn.ofCurrentThread() : null;
            if (standIn == null) {
                return work.apply(fiber != null ? fiber : Fiber.current(user));
            }
            return standIn.onTasklet(CarriedContext.around(() -> work.apply(Fiber.current(user))));
        } catch (Exception thrownByWork) {
            throw Outcome.rethrow(thrownByWork);
        }
    }
}

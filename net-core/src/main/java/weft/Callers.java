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

    /** Whether the calling thread is no tasklet, but has one that stands in for it. */
    static boolean hasStandIn() {
        return Fiber.currentOrNull() == null && StandIn.ofCurrentThread() != null;
    }

    /** The body of such a call, made to run on the calling thread again, whose thread-locals and locks it expects. */
    static <T extends @Nullable Object, X extends Exception> Weft.Computation<T, X> keptHere(
            Weft.Computation<T, X> body) {
        StandIn standIn = Fiber.currentOrNull() == null ? StandIn.ofCurrentThread() : null;
        return standIn == null
                ? body
                : () -> {
                    try {
                        return standIn.asTaskletOnThread(body::compute);
                    } catch (Exception thrownByBody) {
                        throw Outcome.rethrow(thrownByBody);
                    }
                };
    }
}

package weft;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import weft.hub.Outcome;

/** A call whose stack is another tasklet's. */
final class FreshStack<T extends @Nullable Object> {
    private @Nullable Outcome<T> result;

    private FreshStack() {}

    static <T extends @Nullable Object> T call(Callable<T> function) throws Exception {
        FreshStack<T> call = new FreshStack<>();
        try {
            return Weft.scope(
                    () -> Weft.spawn(() -> call.keep(Weft.scope(function))).join());
        } catch (TaskletExit exit) {
            if (call.result == null) {
                throw exit;
            }
            return call.result.get(); // It may be a message that nobody else has. The next wait meets the kill.
        }
    }

    private T keep(T value) {
        result = new Outcome.Value<>(value);
        return value;
    }
}

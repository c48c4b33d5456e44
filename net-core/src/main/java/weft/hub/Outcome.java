package weft.hub;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** What a call returned or threw, on its way to another thread. */
public sealed interface Outcome<T extends @Nullable Object> {
    static <T extends @Nullable Object> Outcome<T> of(Callable<T> call) {
        try {
            return new Value<>(call.call());
        } catch (Throwable thrown) {
            HeapReserve.spendOn(thrown);
            return new Failure<>(thrown);
        }
    }

    /** Throws {@code thrown} as it is, whatever the caller declares. Write {@code throw rethrow(e)}. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    static <X extends Throwable> RuntimeException rethrow(Throwable thrown) throws X {
        throw (X) thrown;
    }

    /** The first failure, with the later one suppressed on it. */
    @SuppressWarnings("ReferenceEquality")
    static Throwable combine(@Nullable Throwable first, Throwable later) {
        if (first == null) {
            return later;
        }
        if (first != later) {
            first.addSuppressed(later);
        }
        return first;
    }

    /** Returns the value, or throws the failure unwrapped. */
    T get() throws Exception;

    default @Nullable Throwable failure() {
        return null;
    }

    /** The call returned. */
    record Value<T extends @Nullable Object>(T get) implements Outcome<T> {}

    /** The call threw. */
    record Failure<T extends @Nullable Object>(Throwable failure) implements Outcome<T> {
        @Override
        public T get() {
            throw rethrow(failure);
        }
    }
}

package weft.http.engine;

import java.util.Iterator;
import java.util.function.Function;

/** Items that are being made, and the way to stop that. */
public record Cursor<T>(Iterator<T> items, Runnable stop) implements AutoCloseable {
    @Override
    public void close() {
        stop.run();
    }

    /** For the user's loop, which gets a kill as an exception. */
    public <R> Iterator<R> mapped(Function<T, R> change) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return Exits.translating(items::hasNext);
            }

            @Override
            public R next() {
                return change.apply(Exits.translating(items::next));
            }
        };
    }
}

package weft.http.call;

import java.time.Duration;

/** Checks of what users pass to builders and requests. */
public final class Arguments {
    private Arguments() {}

    public static long atLeast(int least, long value, String name) {
        if (value < least) {
            throw new IllegalArgumentException(name + " must be at least " + least + ", but is " + value);
        }
        return value;
    }

    public static Duration positive(Duration value, String name) {
        if (!value.isPositive()) {
            throw new IllegalArgumentException(name + " must be positive, but is " + value);
        }
        return value;
    }
}

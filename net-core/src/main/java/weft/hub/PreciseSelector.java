package weft.hub;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.util.function.Consumer;

/** A selector in memory. Its time-out is exact, and its {@code wakeup} takes no lock, so a hub needs no pipe for it. */
public interface PreciseSelector {
    /** As {@code select}, with a time-out above 0, or {@link Readiness#FOREVER}. */
    int selectNanos(Consumer<SelectionKey> action, long timeoutNanos) throws IOException;
}

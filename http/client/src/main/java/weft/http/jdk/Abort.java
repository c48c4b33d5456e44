package weft.http.jdk;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import weft.http.call.StopSignal;

/** Ends one call from any thread. The call, or its body, then fails with an IOException that gives the reason. */
final class Abort {
    final StopSignal signal = new StopSignal();
    private volatile @Nullable String reason;

    void fire(String why) {
        reason = why;
        signal.fire();
    }

    /** Null until it has fired. */
    @Nullable
    IOException failure() {
        return reason == null ? null : new IOException(reason);
    }
}

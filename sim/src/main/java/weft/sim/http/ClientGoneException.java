package weft.sim.http;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The client has hung up, or cancelled its request. That ends a handler, and is no failure of the host's. */
public final class ClientGoneException extends IOException {
    private static final long serialVersionUID = 1;

    ClientGoneException(@Nullable Throwable cause) {
        super("The client has gone", cause);
    }
}

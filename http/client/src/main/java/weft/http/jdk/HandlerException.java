package weft.http.jdk;

import java.io.IOException;
import java.util.Objects;

/** What the user's body handler or subscriber has thrown, on its way to the caller. */
final class HandlerException extends Exception {
    private static final long serialVersionUID = 1;

    HandlerException(Throwable cause) {
        super(cause.getMessage(), cause);
    }

    /** As the JDK's {@code send} throws it. */
    IOException forSend() {
        return switch (Objects.requireNonNull(getCause())) {
            case IOException failure -> failure;
            case IllegalArgumentException misuse -> throw misuse;
            case Throwable other -> new IOException(getMessage(), other);
        };
    }
}

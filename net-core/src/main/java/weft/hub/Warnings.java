package weft.hub;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.lang.System.Logger.Level;
import java.nio.charset.Charset;
import java.time.Duration;

/** Reports a stall, even if the logger's own lock is what the stalled hub holds. */
final class Warnings {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private Warnings() {}

    static void log(String message) {
        Thread logging = Thread.ofPlatform()
                .name("weft-report")
                .daemon()
                .start(() -> System.getLogger("weft").log(Level.WARNING, message));
        Uninterruptibly.run(() -> logging.join(PATIENCE.toMillis()));
        if (logging.isAlive()) {
            // System.err has a lock too. This stream is left open, since to close it would close theirs.
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, Charset.defaultCharset())
                    .println("weft: " + message);
        }
    }
}

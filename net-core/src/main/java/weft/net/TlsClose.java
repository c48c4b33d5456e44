package weft.net;

import org.jspecify.annotations.Nullable;
import weft.hub.Fiber;

/**
 * Lets {@code SSLSocket.close()} past a tasklet that writes without pause. Both need the TLS socket's write lock, which is
 * unfair, and such a writer switches only down here, while it holds that. So once the writer has woken a waiter and then
 * taken the lock again, its write fails, as it would have if the close had won on a thread of its own.
 */
final class TlsClose {
    private volatile @Nullable Fiber closer;

    // Guarded by the socket's write lock.
    private @Nullable Fiber lastWriter;
    private int wokenByThen;

    /** A TLS socket asks for the linger time just before it waits for the lock. */
    void lingerWasAsked() {
        Fiber fiber = Fiber.currentOrNull();
        if (fiber != null
                && StackWalker.getInstance()
                        .walk(frames ->
                                frames.anyMatch(frame -> frame.getMethodName().equals("closeNotify")))) {
            closer = fiber;
        }
    }

    /** To be asked as a write begins. */
    boolean isOvertaken() {
        Fiber waiting = closer;
        Fiber writer = waiting == null ? null : Fiber.currentOrNull();
        return writer != null
                && !writer.equals(waiting)
                && writer.equals(lastWriter)
                && writer.othersWoken() != wokenByThen;
    }

    void writeEnded() {
        Fiber writer = closer == null ? null : Fiber.currentOrNull();
        if (writer != null) {
            lastWriter = writer;
            wokenByThen = writer.othersWoken();
        }
    }
}

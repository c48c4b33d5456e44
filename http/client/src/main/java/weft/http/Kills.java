package weft.http;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import weft.TaskletExit;
import weft.Weft;
import weft.hub.Fiber;
import weft.hub.Outcome;

/**
 * Wherever a fetch returns to the user's code, a kill comes out as a CancellationException, as an interrupt does on a plain
 * thread. Circuit breakers and caches wrap such calls, and an Error leaves them broken.
 */
final class Kills {
    private Kills() {}

    /** Write {@code throw soften(exit)}. */
    static RuntimeException soften(TaskletExit exit) {
        Fiber fiber = Fiber.currentOrNull();
        return Outcome.rethrow(
                fiber != null && fiber.isCancelled() ? fiber.cancellation().soften(exit) : exit);
    }

    static InputStream softenedIn(InputStream body) {
        return new FilterInputStream(body) {
            @Override
            public int read() throws IOException {
                return softly(in::read);
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return softly(() -> in.read(bytes, offset, length));
            }

            @Override
            public long skip(long count) throws IOException {
                return softly(() -> in.skip(count));
            }

            @Override
            public byte[] readAllBytes() throws IOException {
                return softly(in::readAllBytes);
            }

            @Override
            public long transferTo(OutputStream out) throws IOException {
                return softly(() -> in.transferTo(out));
            }
        };
    }

    static <T extends @Nullable Object, X extends Exception> T softly(Weft.Computation<T, X> work) throws X {
        try {
            return work.compute();
        } catch (TaskletExit exit) {
            throw soften(exit);
        }
    }
}

package weft.http.jdk.url;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.Cleaner;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import weft.Weft;
import weft.http.Body;
import weft.http.Fetcher;
import weft.http.OpenResponse;
import weft.http.Request;
import weft.hub.Outcome;

/**
 * The output of a connection in a streaming mode. A fetch calls its body's writer, where a connection's user does the calling,
 * so the fetch runs on a thread of its own, whose writer lends its stream until this is closed.
 */
final class StreamedOutput extends OutputStream {
    private static final Cleaner ABANDONED = Cleaner.create();

    private final OutputStream out;
    private final CompletableFuture<Boolean> closed;
    private final CompletableFuture<OpenResponse> response;
    private final long length;
    private long written;
    private boolean answeredEarly;

    private StreamedOutput(
            OutputStream out,
            CompletableFuture<Boolean> closed,
            CompletableFuture<OpenResponse> response,
            long length) {
        this.out = out;
        this.closed = closed;
        this.response = response;
        this.length = length;
        ABANDONED.register(this, () -> closed.complete(false));
    }

    /** Returns once the request has a connection. With a negative length, the body is chunked. */
    static StreamedOutput open(Fetcher fetcher, Request request, long length) throws IOException {
        CompletableFuture<OutputStream> lent = new CompletableFuture<>();
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        Body body = Body.of("", out -> {
            lent.complete(out);
            if (!await(closed)) {
                throw new IOException("The body was left unfinished");
            }
        });
        CompletableFuture<OpenResponse> response = new CompletableFuture<>();
        Thread.ofVirtual().name("weft-upload").start(() -> {
            try {
                response.complete(fetcher.open(request.body(length < 0 ? body : body.length(length))));
                lent.complete(OutputStream.nullOutputStream()); // A step has answered.
            } catch (Throwable thrown) {
                response.completeExceptionally(thrown);
                lent.completeExceptionally(thrown);
            }
        });
        try {
            return new StreamedOutput(await(lent), closed, response, length);
        } catch (Throwable failedOrKilled) {
            closed.complete(false);
            throw failedOrKilled;
        }
    }

    /** Ends the body, if its writer has not. */
    OpenResponse awaitResponse() throws IOException {
        close();
        if (!await(closed)) {
            throw new IOException("Incomplete output stream");
        }
        return await(response);
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int count) throws IOException {
        if (closed.isDone()) {
            throw new IOException("Stream is closed");
        }
        written += count;
        if (length >= 0 && written > length) {
            closed.complete(false);
            throw new IOException("too many bytes written");
        }
        pass(() -> out.write(bytes, offset, count));
    }

    @Override
    public void flush() throws IOException {
        if (!closed.isDone()) {
            pass(out::flush);
        }
    }

    @Override
    public void close() throws IOException {
        if (closed.complete(written >= length) && written < length) {
            throw new IOException("insufficient data written");
        }
    }

    /** Once the server has answered, the rest of the body is dropped, so that its writer goes on to read that answer. */
    private void pass(Weft.Action<IOException> write) throws IOException {
        if (answeredEarly) {
            return;
        }
        answeredEarly = UrlFailures.translating(() -> {
            try {
                write.run();
                return false;
            } catch (IOException _) {
                var _ = await(response); // It throws if that was no answer but a failure.
                return true;
            }
        });
    }

    private static <T> T await(CompletableFuture<T> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw Outcome.rethrow(Objects.requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Outcome.rethrow(new CancellationException("The fetch was interrupted").initCause(e));
        }
    }
}

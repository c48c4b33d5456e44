package weft.http.jdk.url;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.body.WrittenContent;
import weft.http.call.RealRequest;
import weft.http.call.StopSignal;
import weft.http.engine.ResponseBody;
import weft.hub.Outcome;
import weft.hub.ThreadCancellation;

/**
 * The output of a connection in a streaming mode. The fetcher hands its stream to a callback, but a connection must return one.
 * So the fetch runs on a thread of its own, and its callback waits until this is closed.
 */
final class StreamedOutput extends OutputStream {
    private static final OutputStream UNWANTED = OutputStream.nullOutputStream();

    private final OutputStream out;
    private final CompletableFuture<Boolean> closed;
    private final CompletableFuture<ResponseBody> response;
    private final long length;
    private final StopSignal abort;
    private long written;
    private boolean answeredEarly;

    private StreamedOutput(
            OutputStream out,
            CompletableFuture<Boolean> closed,
            CompletableFuture<ResponseBody> response,
            long length,
            StopSignal abort) {
        this.abort = abort;
        this.out = out;
        this.closed = closed;
        this.response = response;
        this.length = length;
        ResponseBody.CLEANER.register(this, () -> closed.complete(false));
    }

    /** Returns once the request has a connection. With a negative length, the body is chunked. */
    static StreamedOutput open(
            Weft.Mapper<RealRequest.Body, ResponseBody, IOException> fetch, long length, StopSignal abort)
            throws IOException {
        CompletableFuture<OutputStream> lent = new CompletableFuture<>();
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        WrittenContent content = new WrittenContent(out -> {
            lent.complete(out);
            if (!await(closed, () -> {})) {
                throw new IOException("The body was left unfinished");
            }
        });
        CompletableFuture<ResponseBody> response = new CompletableFuture<>();
        Thread.ofVirtual().name("weft-upload").start(() -> {
            try {
                response.complete(fetch.apply(new RealRequest.Body(null, content.withLength(length))));
                lent.complete(UNWANTED); // A step has answered, or the server in place of 100 Continue.
            } catch (Throwable thrown) {
                response.completeExceptionally(thrown);
                lent.completeExceptionally(thrown);
            }
        });
        return new StreamedOutput(await(lent, abort::fire), closed, response, length, abort);
    }

    /** The response, if it came before the body was asked for. */
    @Nullable
    ResponseBody responseInPlaceOfBody() {
        return out.equals(UNWANTED) ? response.join() : null;
    }

    /** Ends the body, if its writer has not. */
    ResponseBody awaitResponse() throws IOException {
        close();
        if (!closed.join()) {
            throw new IOException("Incomplete output stream");
        }
        return await(response, abort::fire);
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
            } catch (CancellationException e) {
                abort.fire();
                throw e;
            } catch (IOException _) {
                var _ = await(response, abort::fire); // It throws if that was no answer but a failure.
                return true;
            }
        });
    }

    /** The fetch has a thread of its own, so it has to be told that its caller has given up. */
    private static <T> T await(CompletableFuture<T> future, Runnable onInterrupt) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw Outcome.rethrow(Objects.requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            onInterrupt.run();
            throw ThreadCancellation.interrupted(e);
        }
    }
}

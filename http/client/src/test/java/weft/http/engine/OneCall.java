package weft.http.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import weft.Weft;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.Results;
import weft.http.wire.FetcherClosedException;
import weft.hub.Fiber;

/** One caller's call: what a {@link Way} needs to make it, and how it is cut short. */
final class OneCall {
    /** The caller has lost interest. */
    static final class WalkedAway extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    final Fetcher http;
    final HttpClient client;
    final String url;
    final Path file;
    /** Every body that went in or came out. */
    final List<WeakReference<byte[]>> bodies = new CopyOnWriteArrayList<>();

    private final String expected;
    private final Ending ending;
    private final Duration moment;
    private final CompletableFuture<Boolean> abort = new CompletableFuture<>();
    /** Opened early, since a closed fetcher leaves later URLs to the JDK. */
    private HttpURLConnection connection;

    private volatile boolean tookRequest;

    OneCall(Fetcher http, HttpClient client, String url, Path file, String expected, Ending ending, Duration moment)
            throws IOException {
        this.http = http;
        this.client = client;
        this.url = url;
        this.file = file;
        this.expected = expected;
        this.ending = ending;
        this.moment = moment;
        this.connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    }

    /** Returns null if the call ended as it should have, and otherwise what went wrong. */
    Throwable make(Way way, ScheduledExecutorService timer) {
        Runnable kill = Fiber.currentOrNull() != null ? Weft.current()::kill : Thread.currentThread()::interrupt;
        Future<?> cut = timer.schedule(() -> cutShort(kill), moment.toNanos(), TimeUnit.NANOSECONDS);
        try {
            String text = ending == Ending.TIMED_OUT
                    ? Weft.timeout(moment, () -> way.fetch.apply(this))
                    : way.fetch.apply(this);
            return text.equals(expected)
                    ? interruptLeft()
                    : new AssertionError("A wrong body, of " + text.length() + " characters");
        } catch (Throwable thrown) {
            return isExplained(thrown) ? interruptLeft() : thrown;
        } finally {
            cut.cancel(false);
            connection = null;
        }
    }

    Request request(String method) {
        Request request = Request.of(method, url);
        tookRequest = true;
        if (ending != Ending.ABORTED) {
            return request.abortOn(abort);
        }
        return moment.toNanos() % 2 == 0
                ? request.abortOn(abort)
                : request.abortOn(abort).timeout(moment);
    }

    HttpURLConnection connection() {
        return connection;
    }

    byte[] payload() {
        return tracked(expected.getBytes(UTF_8));
    }

    String text(byte[] body) {
        return new String(tracked(body), UTF_8);
    }

    String read(InputStream body) throws IOException {
        byte[] start = body.readNBytes((int) (moment.toNanos() % 3) * 100);
        walkAwayIfDue();
        return new String(start, UTF_8) + text(body.readAllBytes());
    }

    String readAndClose(InputStream body) throws IOException {
        try (InputStream _ = ending == Ending.ABANDONED ? null : body) {
            return read(body);
        }
    }

    <T> T first(Results<T> results) {
        walkAwayIfDue();
        try (results) {
            return results.iterator().next();
        }
    }

    void walkAwayIfDue() {
        if (ending == Ending.ABANDONED) {
            throw new WalkedAway();
        }
    }

    private byte[] tracked(byte[] body) {
        bodies.add(new WeakReference<>(body));
        return body;
    }

    private void cutShort(Runnable kill) {
        if (ending == Ending.ABORTED && tookRequest) {
            abort.complete(true);
        } else if (ending == Ending.ABORTED || ending == Ending.KILLED) {
            kill.run();
        }
    }

    private Throwable interruptLeft() {
        boolean mayBeKilled = ending == Ending.KILLED || ending == Ending.ABORTED;
        return Thread.interrupted() && !mayBeKilled ? new AssertionError("The caller is left interrupted") : null;
    }

    private boolean isExplained(Throwable thrown) {
        return switch (ending) {
            case COMPLETED -> false;
            case TIMED_OUT -> thrown instanceof TimeoutException;
            case ABANDONED -> thrown instanceof WalkedAway;
            case CLOSED ->
                Throwables.getCausalChain(thrown).stream().anyMatch(FetcherClosedException.class::isInstance);
            case KILLED, ABORTED -> Throwables.getCausalChain(thrown).stream().anyMatch(this::isCancellation);
        };
    }

    private boolean isCancellation(Throwable cause) {
        return cause instanceof CancellationException
                || cause instanceof InterruptedException
                || (cause instanceof FetchException failure
                        && failure.code() == FetchException.Code.TIMEOUT
                        && ending == Ending.ABORTED);
    }
}

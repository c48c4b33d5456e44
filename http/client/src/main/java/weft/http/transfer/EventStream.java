package weft.http.transfer;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Comparators;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.OpenResponse;
import weft.http.Request;
import weft.http.ResponseHead;
import weft.http.ServerEvent;
import weft.http.text.MediaType;

/** A server's events, over as many connections as they take. One thread reads, and any may close. */
public final class EventStream extends AbstractIterator<ServerEvent> implements AutoCloseable {
    private static final Duration FIRST_RETRY = Duration.ofSeconds(1);
    private static final Duration LONGEST_BACK_OFF = Duration.ofSeconds(30);

    /** So that a server which asks for no pause, and has nothing to say, is not asked without rest. */
    private static final Duration SHORTEST_BACK_OFF = Duration.ofMillis(10);

    private static final int MOST_FAILURES_IN_A_ROW = 10;

    private final Fetcher http;
    private final Request request;
    private final BiConsumer<Request, Duration> pause;
    /** Aborts the request, which closes its response and ends a pause. */
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    private @Nullable OpenResponse response;
    private @Nullable EventReader reader;
    private String lastId;
    private Duration retry = FIRST_RETRY;

    private EventStream(Fetcher http, Request request, BiConsumer<Request, Duration> pause) {
        this.http = http;
        this.request = askingForEvents(request).abortOn(closed);
        this.pause = pause;
        this.lastId =
                request.headers().getOrDefault("last-event-id", List.of("")).getFirst();
    }

    /** Makes the first connection. */
    public static EventStream open(Fetcher http, Request request, BiConsumer<Request, Duration> pause)
            throws FetchException {
        EventStream events = new EventStream(http, request, pause);
        events.connect(events.request, false);
        return events;
    }

    @Override
    public void close() {
        closed.complete(true);
    }

    @Override
    protected @Nullable ServerEvent computeNext() {
        try {
            while (reader != null && !closed.isDone()) {
                ServerEvent event = read(reader);
                if (event != null) {
                    return event;
                }
                reconnect();
            }
        } catch (IOException | RuntimeException e) {
            if (closed.complete(true)) {
                throw e instanceof IOException failure ? new UncheckedIOException(failure) : (RuntimeException) e;
            }
        }
        return endOfData();
    }

    /** A compressor or a cache on the way would hold events back. */
    private static Request askingForEvents(Request request) {
        Request asking = withDefault(request, "Accept", "text/event-stream");
        return withDefault(withDefault(asking, "Accept-Encoding", "identity"), "Cache-Control", "no-cache");
    }

    private static Request withDefault(Request request, String name, String value) {
        return request.headers().containsKey(name.toLowerCase(Locale.ROOT)) ? request : request.header(name, value);
    }

    /** Returns null when this connection has ended, in a way after which another may be tried. */
    private @Nullable ServerEvent read(EventReader current) throws IOException {
        try {
            return current.next();
        } catch (FetchException e) {
            if (!e.isNetworkFault() || !mayReconnect()) {
                throw e;
            }
            return null;
        } finally {
            lastId = current.lastId();
            retry = Objects.requireNonNullElse(current.retry(), retry);
        }
    }

    /** To send a POST again would begin its work again. */
    private boolean mayReconnect() {
        return request.method().equals("GET");
    }

    private void reconnect() throws FetchException {
        Objects.requireNonNull(response).close();
        reader = null;
        Request again = (lastId.isEmpty()
                        ? request.withoutHeader("Last-Event-ID")
                        : request.setHeader("Last-Event-ID", lastId))
                .retries(0);
        for (int failures = 0; mayReconnect(); ) {
            pause.accept(request, backOff(failures));
            try {
                connect(again, true);
                return;
            } catch (FetchException e) {
                boolean passing = e.isNetworkFault()
                        || e.response()
                                .filter(head -> ResponseHead.isRetryable(head.status()))
                                .isPresent();
                if (!passing || ++failures == MOST_FAILURES_IN_A_ROW) {
                    throw e;
                }
            }
        }
    }

    private Duration backOff(int failures) {
        Duration least = Comparators.max(retry, SHORTEST_BACK_OFF);
        return Comparators.max(least, Comparators.min(least.multipliedBy(1L << failures), LONGEST_BACK_OFF));
    }

    /** Status 204 is how a server says that there will be no more. */
    private void connect(Request next, boolean again) throws FetchException {
        OpenResponse opened = http.open(next);
        response = opened;
        opened.cancelTimeout();
        if (opened.status() == 200 && MediaType.of(opened.headers()).essence().equals("text/event-stream")) {
            reader = new EventReader(opened.body(), lastId, again);
            return;
        }
        opened.close();
        if (opened.status() == 200) {
            throw new FetchException(FetchException.Code.PROTOCOL, "The answer is not of the type text/event-stream");
        }
        if (opened.status() != 204) {
            throw FetchException.unwantedStatus(opened);
        }
    }
}

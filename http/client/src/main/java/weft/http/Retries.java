package weft.http;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.eclipse.jetty.http.HttpDateTime;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.hub.Timers;
import weft.hub.WaitQueue;

/** Tries a fetch again after a network fault or a passing error status. It spans the reading of the body too. */
final class Retries {
    private static final Set<Integer> PASSING = Set.of(408, 429, 500, 502, 503, 504);
    private static final Duration FIRST_BACK_OFF = ofMillis(250);
    private static final int MOST_DOUBLINGS = 7;
    private static final Duration LONGEST_RETRY_AFTER = ofMinutes(5);

    private final int retries;
    private final Step next;
    private final WaitQueue pausing = WaitQueue.external("the time for a retry");
    private boolean closed;

    Retries(int retries, Step next) {
        this.retries = retries;
        this.next = next;
    }

    <T extends @Nullable Object> T fetch(Call call, Fetcher.BodyHandler<T> handler) throws IOException {
        Journal journal = call.journal();
        while (true) {
            journal.beginAttempt(call.url());
            boolean last = journal.attempts() > retries;
            Duration askedFor = Duration.ZERO;
            try (Reply reply = next.send(call)) {
                boolean again = !last && PASSING.contains(reply.status());
                askedFor = again ? retryAfter(reply.headers()) : askedFor;
                if (!again || askedFor.compareTo(LONGEST_RETRY_AFTER) > 0) {
                    return handler.handle(new ResponseHead(reply.status(), reply.headers(), journal), reply.body());
                }
            } catch (FetchException e) {
                checkOpen();
                if (last || !e.isNetworkFault() || e.isFinal() || askedFor.compareTo(LONGEST_RETRY_AFTER) > 0) {
                    throw e;
                }
            }
            checkOpen();
            long pause = Timers.nanos(askedFor.plus(backOff(journal.attempts())));
            call.fiber().await(pausing.place().or(call.fiber().hub().ioTimers().after(pause)));
        }
    }

    /** Ends the pauses, since no further attempt can succeed. */
    void close() {
        closed = true;
        pausing.wakeAll();
    }

    private void checkOpen() {
        if (closed) {
            throw Fetcher.closedException();
        }
    }

    /** Doubles with each attempt, and is jittered so that requests that failed together do not return together. */
    private static Duration backOff(int attempts) {
        long most = FIRST_BACK_OFF.toMillis() << Math.min(attempts - 1, MOST_DOUBLINGS);
        return ofMillis(ThreadLocalRandom.current().nextLong(most / 2, most + 1));
    }

    private static Duration retryAfter(HttpFields headers) {
        String value = headers.get(HttpHeader.RETRY_AFTER);
        if (value == null) {
            return Duration.ZERO;
        }
        if (value.matches("\\d+")) {
            return ofSeconds(value.length() > 9 ? Integer.MAX_VALUE : Integer.parseInt(value));
        }
        return ofMillis(Math.max(0, HttpDateTime.parseToEpoch(value) - System.currentTimeMillis()));
    }
}

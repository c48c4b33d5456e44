package weft.http;

import static java.time.Duration.ofMillis;

import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.hub.Hub;

/** Tries a fetch again after a network fault or a passing error status. It spans the reading of the body too. */
final class Retries {
    private static final Set<Integer> PASSING = Set.of(408, 429, 500, 502, 503, 504);
    private static final Duration FIRST_BACK_OFF = ofMillis(250);
    private static final int MOST_DOUBLINGS = 7;

    private final int retries;
    private final Pauses pauses;
    private final Step.Rest rest;

    Retries(int retries, Pauses pauses, Step.Rest rest) {
        this.retries = retries;
        this.pauses = pauses;
        this.rest = rest;
    }

    static boolean isPassing(int status) {
        return status >= 400 && PASSING.contains(status);
    }

    <T extends @Nullable Object> T fetch(Call call, Fetcher.BodyHandler<T> handler) throws IOException {
        Journal journal = call.journal();
        while (true) {
            journal.beginAttempt(call.target());
            boolean last = journal.attempts() > retries || !call.request().isIdempotent();
            try (Reply reply = rest.send(call)) {
                if (last || !isPassing(reply.status()) || reply.deferredUntil().isPresent()) {
                    return handler.handle(new ResponseHead(reply.head(), journal), reply.body());
                }
            } catch (FetchException e) {
                pauses.checkOpen();
                if (last || !e.isNetworkFault() || e.isFinal()) {
                    throw e;
                }
            }
            pauses.pause(call.fiber(), backOff(journal.attempts()).toNanos()); // Limits sees to a Retry-After.
        }
    }

    /** Doubles with each attempt, and is jittered so that requests that failed together do not return together. */
    private static Duration backOff(int attempts) {
        long most = FIRST_BACK_OFF.toMillis() << Math.min(attempts - 1, MOST_DOUBLINGS);
        return ofMillis(Hub.currentEnvironment().random().nextLong(most / 2, most + 1));
    }
}

package weft.crawl.run;

import java.io.IOException;
import weft.http.Call;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.Reply;
import weft.http.Request;
import weft.http.Step;
import weft.http.url.Url;

/** The step that every request of a crawl passes, those of redirects and retries too. It waits for the host's turn. */
final class PolitenessStep implements Step {
    /** Sees the requests and replies of one fetch. */
    interface Escort {
        Call before(Call call, Url url) throws FetchException;

        void after(Reply reply);
    }

    private static final ScopedValue<Escort> ESCORT = ScopedValue.newInstance();

    private final Turns turns;

    PolitenessStep(Turns turns) {
        this.turns = turns;
    }

    static <T> T fetch(Fetcher fetcher, Request request, Escort escort, Fetcher.BodyHandler<T> handler)
            throws IOException {
        return ScopedValue.where(ESCORT, escort).call(() -> fetcher.stream(request, handler));
    }

    @Override
    public Reply send(Call call, Rest rest) throws FetchException {
        Escort escort = ESCORT.get();
        Url url = Url.tryParse(call.url()).orElseThrow();
        Call vetted = escort.before(call, url);
        Turns.Turn turn = turns.take(url.host());
        try {
            vetted.whenSent(turn::sent);
            Reply reply = rest.send(vetted);
            turn.sent();
            turn.rest(reply.retryAfter());
            reply.deferredUntil().ifPresent(turn::defer);
            escort.after(reply);
            return reply.withBody(reply.body(), () -> {
                try (turn) {
                    reply.close();
                }
            });
        } catch (Throwable failedOrKilled) {
            turn.close();
            throw failedOrKilled;
        }
    }
}

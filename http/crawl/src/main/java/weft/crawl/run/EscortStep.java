package weft.crawl.run;

import java.io.IOException;
import weft.http.Call;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.Reply;
import weft.http.Request;
import weft.http.Step;
import weft.http.url.Url;

/** The step that every request of a crawl passes, those of redirects and retries too. It shows each to its fetch's escort. */
final class EscortStep implements Step {
    /** Sees the requests and replies of one fetch. */
    interface Escort {
        Call before(Call call, Url url) throws FetchException;

        void after(Reply reply);
    }

    private static final ScopedValue<Escort> ESCORT = ScopedValue.newInstance();

    static <T> T fetch(Fetcher fetcher, Request request, Escort escort, Fetcher.BodyHandler<T> handler)
            throws IOException {
        return ScopedValue.where(ESCORT, escort).call(() -> fetcher.stream(request, handler));
    }

    @Override
    public Reply send(Call call, Rest rest) throws FetchException {
        Escort escort = ESCORT.get();
        Reply reply = rest.send(escort.before(call, Url.tryParse(call.url()).orElseThrow()));
        escort.after(reply);
        return reply;
    }
}

package weft.store.job;

import java.util.List;
import weft.http.Call;
import weft.http.FetchException;
import weft.http.Reply;
import weft.http.Step;
import weft.http.judge.Expectation;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;
import weft.store.RowStatus;

/** Fails a POST at a redirect that would have a GET's success taken for its own. */
final class MovedPosts implements Step {
    @Override
    public Reply send(Call call, Rest rest) throws FetchException {
        Reply reply = rest.send(call);
        if ((reply.status() != 301 && reply.status() != 302)
                || !call.request().method().equals("POST")) {
            return reply;
        }
        try {
            Url from = Url.parse(call.url());
            Url to = from.resolve(
                    reply.headers().getOrDefault("location", List.of("")).getFirst());
            if (!Expectation.losesPost(reply.status(), from, to)) {
                return reply;
            }
            reply.close();
            String message = "The server answered " + reply.status() + " without taking the POST. It belongs at "
                    + to.origin() + to.path() + (to.query() == null ? "" : "?" + to.query());
            throw new FetchException(FetchException.Code.STATUS, message, new RowFault(RowStatus.MOVED, message));
        } catch (InvalidUrlException _) {
            return reply; // The fetcher reports that.
        }
    }
}

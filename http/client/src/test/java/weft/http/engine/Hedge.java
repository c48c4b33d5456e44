package weft.http.engine;

import java.time.Duration;
import weft.Channel;
import weft.Weft;
import weft.http.Call;
import weft.http.FetchException;
import weft.http.Reply;
import weft.http.Step;

/** The hedge of the manual, for the requests that ask for it. */
final class Hedge implements Step {
    static final String HEADER = "accept-hedge";

    @Override
    public Reply send(Call call, Rest rest) throws FetchException {
        if (!call.request().headers().containsKey(HEADER)) {
            return rest.send(call);
        }
        try {
            return Weft.scope(() -> {
                Channel<Reply> replies = new Channel<>(2);
                Weft.spawnDaemon(() -> replies.send(rest.send(call)));
                Weft.spawnDaemon(() -> {
                    Weft.sleep(Duration.ofMillis(2));
                    replies.send(rest.send(call));
                });
                return replies.receive();
            });
        } catch (FetchException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}

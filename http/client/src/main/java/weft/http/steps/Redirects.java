package weft.http.steps;

import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.RealReply;

/** Follows the redirects that its policy allows. */
public record Redirects(RedirectPolicy policy) implements Interceptor {
    @Override
    public RealReply send(RealCall first, Chain rest) throws FetchException {
        RealCall call = first;
        for (int followed = 0; ; followed++) {
            RealReply reply = rest.send(call);
            try {
                call = policy.follow(call, reply.head(), followed);
            } catch (Throwable refused) {
                reply.close();
                throw refused;
            }
            if (call == null) {
                return reply;
            }
            reply.close();
        }
    }
}

package weft.http.steps;

import java.util.List;
import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.RealReply;

/** A {@link Step}, as the fetcher's own are written: on the insides of calls and replies. */
public interface Interceptor {
    /** The steps after this one. */
    interface Chain {
        RealReply send(RealCall call) throws FetchException;
    }

    RealReply send(RealCall call, Chain rest) throws FetchException;

    /** One that has nothing to do for a call is passed over, since each frame is kept for as long as the call waits. */
    default boolean appliesTo(RealCall call) {
        return true;
    }

    static Chain chain(List<Interceptor> steps, Chain last) {
        Chain chain = last;
        for (Interceptor step : steps.reversed()) {
            chain = new Link(step, chain);
        }
        return chain;
    }

    /** A step, and those after it. */
    record Link(Interceptor step, Chain rest) implements Chain {
        @Override
        public RealReply send(RealCall call) throws FetchException {
            Link link = this;
            while (!link.step.appliesTo(call)) {
                if (!(link.rest instanceof Link next)) {
                    return link.rest.send(call);
                }
                link = next;
            }
            return link.step.send(call, link.rest);
        }
    }
}

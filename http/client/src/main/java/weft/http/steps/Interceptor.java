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

    static Chain chain(List<Interceptor> steps, Chain last) {
        Chain chain = last;
        for (Interceptor step : steps.reversed()) {
            Chain rest = chain;
            chain = call -> step.send(call, rest);
        }
        return chain;
    }
}

package weft.http.steps;

import java.util.Set;
import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.RealReply;

/** Takes out the headers that a request does not want, after the fetcher has added all of its own. */
public final class OmittedHeaders implements Interceptor {
    @Override
    public boolean appliesTo(RealCall call) {
        return !call.request().omittedHeaders().isEmpty();
    }

    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        Set<String> omitted = call.request().omittedHeaders();
        return rest.send(call.withRequest(call.request().keeping(name -> !omitted.contains(name))));
    }
}

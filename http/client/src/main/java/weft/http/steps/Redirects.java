package weft.http.steps;

import java.util.function.Predicate;
import org.eclipse.jetty.http.HttpHeader;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.url.InvalidUrlException;
import weft.http.url.PercentEncoding;
import weft.http.url.Url;

/** Follows redirects, as far as that is safe. */
public record Redirects(int limit, Predicate<String> isSecret) implements Interceptor {
    @Override
    public RealReply send(RealCall first, Chain rest) throws FetchException {
        RealCall call = first;
        for (int followed = 0; ; followed++) {
            RealReply reply = rest.send(call);
            String location = reply.head().isRedirect() ? reply.fields().get(HttpHeader.LOCATION) : null;
            if (location == null || location.isEmpty() || !mayFollow(call.request(), reply.status())) {
                return reply;
            }
            reply.close();
            if (followed == limit) {
                throw new FetchException(Code.TOO_MANY_REDIRECTS, "Still redirected after " + limit + " redirects");
            }
            call = follow(call, reply, resolve(call.target(), location));
        }
    }

    private RealCall follow(RealCall call, RealReply reply, Url location) {
        Url target = location;
        RealRequest request = call.request().withUrl(target.toString());
        if (becomesGet(request.method(), reply.status())) {
            request = request.asGet();
        }
        if (!call.target().sharesSecretsWith(target)) {
            RealRequest harmless = request.keeping(isSecret.negate());
            if (harmless.fields().size() < request.fields().size()
                    || !call.target().userInfo().isEmpty()) {
                call.trail().setSecretsWithheld(true);
            }
            request = harmless;
        } else if (target.userInfo().isEmpty()) {
            target = target.withUserInfo(call.target().userInfo());
        }
        return call.redirected(request, target, reply.head().fromPublic());
    }

    private static boolean mayFollow(RealRequest request, int status) {
        return !request.has(RealRequest.Option.NO_REDIRECTS)
                && (!request.isSpent() || becomesGet(request.method(), status));
    }

    private static boolean becomesGet(String method, int status) {
        return status == 303 ? !method.equals("HEAD") : status < 303 && method.equals("POST");
    }

    private static Url resolve(Url from, String location) throws FetchException {
        try {
            return from.resolve(PercentEncoding.escapeHighBytes(location));
        } catch (InvalidUrlException e) {
            throw e.hasOtherScheme()
                    ? new FetchException(Code.BLOCKED, "Redirected to a scheme other than http and https")
                    : new FetchException(Code.PROTOCOL, "Redirected to an invalid URL. " + e.getMessage());
        }
    }
}

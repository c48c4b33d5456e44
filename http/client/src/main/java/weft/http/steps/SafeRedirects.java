package weft.http.steps;

import java.util.function.Predicate;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.Option;
import weft.http.call.RealCall;
import weft.http.call.RealRequest;
import weft.http.call.ReplyHead;
import weft.http.url.InvalidUrlException;
import weft.http.url.PercentEncoding;
import weft.http.url.Url;

/** The fetcher's own rules for redirects: as a browser, with secrets kept to their origin and private addresses out of reach. */
public record SafeRedirects(int limit, Predicate<String> isSecret) implements RedirectPolicy {
    @Override
    public @Nullable RealCall follow(RealCall call, ReplyHead head, int followed) throws FetchException {
        String location = head.isRedirect() ? head.fields().get(HttpHeader.LOCATION) : null;
        if (location == null || location.isEmpty() || !mayFollow(call.request(), head.status())) {
            return null;
        }
        if (followed == limit) {
            throw new FetchException(Code.TOO_MANY_REDIRECTS, "Still redirected after " + limit + " redirects");
        }
        return redirect(call, head, resolve(call.target(), location));
    }

    private RealCall redirect(RealCall call, ReplyHead head, Url location) {
        Url target = location;
        RealRequest request = call.request().withUrl(target.toString());
        if (becomesGet(request.method(), head.status())) {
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
        return call.redirected(request, target, head.fromPublic());
    }

    private static boolean mayFollow(RealRequest request, int status) {
        return !request.has(Option.NO_REDIRECTS) && (!request.isSpent() || becomesGet(request.method(), status));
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

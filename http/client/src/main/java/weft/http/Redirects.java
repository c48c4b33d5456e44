package weft.http;

import java.util.function.Predicate;
import org.eclipse.jetty.http.HttpHeader;
import weft.http.FetchException.Code;
import weft.http.url.InvalidUrlException;
import weft.http.url.PercentEncoding;
import weft.http.url.Url;

/** Follows redirects, as far as that is safe. */
record Redirects(int limit, Predicate<String> isSecret) implements Step {
    @Override
    public Reply send(Call first, Rest rest) throws FetchException {
        Call call = first;
        for (int followed = 0; ; followed++) {
            Reply reply = rest.send(call);
            String location = isRedirect(reply.status()) ? reply.fields().get(HttpHeader.LOCATION) : null;
            if (location == null || location.isEmpty()) {
                return reply;
            }
            reply.close();
            if (followed == limit) {
                throw new FetchException(Code.TOO_MANY_REDIRECTS, "Still redirected after " + limit + " redirects");
            }
            call = follow(call, reply, resolve(call.target(), location));
        }
    }

    static boolean isRedirect(int status) {
        return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
    }

    private Call follow(Call call, Reply reply, Url location) {
        Url target = location;
        Request request = call.request().url(target.toString());
        if (becomesGet(request.method(), reply.status())) {
            request = request.asGet();
        }
        if (!call.target().sharesSecretsWith(target)) {
            Request harmless = request.keeping(isSecret.negate());
            if (harmless.fields().size() < request.fields().size()
                    || !call.target().userInfo().isEmpty()) {
                call.journal().setSecretsWithheld(true);
            }
            request = harmless;
        } else if (target.userInfo().isEmpty()) {
            target = target.withUserInfo(call.target().userInfo());
        }
        return call.redirected(request, target, reply.isFromPublic());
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

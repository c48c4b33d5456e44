package weft.http;

import java.net.InetAddress;
import java.util.function.Predicate;
import org.eclipse.jetty.http.HttpHeader;
import weft.http.FetchException.Code;
import weft.http.url.InvalidUrlException;
import weft.http.url.PercentEncoding;
import weft.http.url.Url;

/** Follows redirects, as far as that is safe. */
record Redirects(int limit, Predicate<InetAddress> isPublic, Step next) implements Step {
    @Override
    public Reply send(Call first) throws FetchException {
        Call call = first;
        for (int followed = 0; ; followed++) {
            Reply reply = next.send(call);
            String location = isRedirect(reply.status()) ? reply.headers().get(HttpHeader.LOCATION) : null;
            if (location == null || location.isEmpty()) {
                return reply;
            }
            reply.close();
            if (followed == limit) {
                throw new FetchException(Code.TOO_MANY_REDIRECTS, "Still redirected after " + limit + " redirects");
            }
            call = call.redirectedTo(target(call.url(), location), isPublic.test(reply.peer()));
            call.journal().redirected(call.url());
        }
    }

    private static boolean isRedirect(int status) {
        return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
    }

    private static Url target(Url from, String location) throws FetchException {
        try {
            Url to = from.resolve(PercentEncoding.escapeHighBytes(location));
            return to.userInfo().isEmpty() && sharesSecrets(from, to) ? to.withUserInfo(from.userInfo()) : to;
        } catch (InvalidUrlException e) {
            throw e.hasOtherScheme()
                    ? new FetchException(Code.BLOCKED, "Redirected to a scheme other than http and https")
                    : new FetchException(Code.PROTOCOL, "Redirected to an invalid URL. " + e.getMessage());
        }
    }

    /** Credentials stay within their origin, or go from http to https on the same host. */
    private static boolean sharesSecrets(Url from, Url to) {
        return from.origin().equals(to.origin())
                || (!from.secure() && to.secure() && from.host().equals(to.host()));
    }
}

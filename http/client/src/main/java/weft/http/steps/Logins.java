package weft.http.steps;

import java.util.Map;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import weft.http.FetchException;
import weft.http.call.Option;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.url.Url;

/**
 * Adds Basic authentication for the hosts that have a login. In clear text that is only for an http URL that the user has
 * asked for, so that no redirect or link can lay a password bare.
 *
 * @param byHost the value of the header, for each host
 */
public record Logins(Map<String, String> byHost) implements Interceptor {
    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        Url url = call.target();
        String login = byHost.get(url.host());
        HttpFields fields = call.request().fields();
        boolean wanted = login != null
                && url.userInfo().isEmpty()
                && !fields.contains(HttpHeader.AUTHORIZATION)
                && !call.request().has(Option.WITHOUT_SECRETS);
        boolean safe = url.secure() || !call.guards().leftOrigin();
        return rest.send(
                wanted && safe ? call.withFields(HttpFields.build(fields).add(HttpHeader.AUTHORIZATION, login)) : call);
    }
}

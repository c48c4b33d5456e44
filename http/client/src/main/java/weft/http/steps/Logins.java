package weft.http.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import weft.http.FetchException;
import weft.http.call.Option;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.url.PercentEncoding;
import weft.http.url.Url;

/**
 * Adds Basic authentication for the hosts that have a login. In clear text that is only for an http URL that the user has
 * asked for, so that no redirect or link can lay a password bare.
 *
 * @param byHost each host's logins, in the order of preference
 */
public record Logins(Map<String, List<Login>> byHost) implements Interceptor {
    /** With an empty user, the password is for whichever user a URL names. */
    public record Login(String user, String password) {
        private String headerFor(String name) {
            return "Basic " + Base64.getEncoder().encodeToString((name + ":" + password).getBytes(UTF_8));
        }

        @Override
        public String toString() {
            return user;
        }
    }

    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        Url url = call.target();
        String login = headerFor(url).orElse(null);
        HttpFields fields = call.request().fields();
        boolean wanted = login != null
                && !fields.contains(HttpHeader.AUTHORIZATION)
                && !call.request().has(Option.WITHOUT_SECRETS);
        boolean safe = url.secure() || !call.guards().leftOrigin();
        return rest.send(
                wanted && safe ? call.withFields(HttpFields.build(fields).add(HttpHeader.AUTHORIZATION, login)) : call);
    }

    /** A user in the URL picks the login, and a password there needs none. */
    private Optional<String> headerFor(Url url) {
        List<Login> logins = byHost.get(url.host());
        if (logins == null || url.userInfo().contains(":")) {
            return Optional.empty();
        }
        if (url.userInfo().isEmpty()) {
            return Optional.of(logins.getFirst().headerFor(logins.getFirst().user));
        }
        String user = new String(PercentEncoding.decode(url.userInfo()), UTF_8);
        return Stream.of(user, "")
                .flatMap(name -> logins.stream().filter(login -> login.user.equals(name)))
                .findFirst()
                .map(login -> login.headerFor(user));
    }
}

package weft.http.steps;

import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.steps.HeaderHosts.Match;
import weft.http.url.Url;
import weft.http.wire.WireFault;

/**
 * Adds the fetcher's secret headers to each request that is meant to have them. A request of the user's that is not is
 * blocked. A redirect goes on without them.
 *
 * @param implied whether the user has named no hosts
 */
public record SecretHeaders(HttpFields fields, HeaderHosts hosts, boolean implied) implements Interceptor {
    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        if (call.request().has(RealRequest.Option.WITHOUT_SECRETS)) {
            return rest.send(call);
        }
        Url url = call.target();
        Match match = hosts.match(url);
        // A bare name is no leave to send a secret in clear text, except inside the user's own network.
        boolean unasked = !url.secure() && match != Match.ORIGIN;
        if (call.guards().leftOrigin()) {
            boolean named = match == Match.ORIGIN || match == Match.HOST;
            boolean withheld = !named
                    || (unasked && (call.publicOnly() || call.trail().cameByHttps() || hosts.wasSeenOnHttps(url)));
            call.trail().setSecretsWithheld(withheld);
            if (withheld) {
                return rest.send(call);
            }
        } else if (match == Match.NONE && call.request().has(RealRequest.Option.VERBATIM)) {
            return rest.send(call); // Other people's code calls whom it likes.
        } else if (match == Match.NONE) {
            throw new FetchException(
                    Code.BLOCKED,
                    "The secret headers are not meant for " + url.origin()
                            + ". Name it as a header host, with headerHosts()");
        } else if (unasked && hosts.wasSeenOnHttps(url)) {
            throw WireFault.secretsInClearText(url);
        }
        hosts.sentTo(url);
        RealCall withSecrets = call.withFields(addedTo(call.request().fields()));
        return rest.send(unasked ? withSecrets.withPrivateOnly() : withSecrets);
    }

    /** In a list, the first URL is no choice of the user's. */
    public boolean needsHosts() {
        return implied && fields.size() > 0;
    }

    /** A request's own header takes the place of the fetcher's. */
    private HttpFields addedTo(HttpFields own) {
        HttpFields.Mutable all = HttpFields.build(own);
        for (HttpField field : fields) {
            if (!own.contains(field.getName())) {
                all.add(field);
            }
        }
        return all;
    }
}

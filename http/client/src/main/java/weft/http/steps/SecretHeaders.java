package weft.http.steps;

import java.util.Collections;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.Option;
import weft.http.call.RealCall;
import weft.http.memory.RecentlyUsed;
import weft.http.secrets.HeaderHosts;
import weft.http.secrets.HeaderHosts.Grant;
import weft.http.secrets.SecretPolicy;
import weft.http.url.Url;
import weft.http.wire.WireFault;

/** Adds the fetcher's secret headers to each request that is meant to have them. Thread-safe. */
public final class SecretHeaders {
    private static final int MOST_REMEMBERED = 10_000;

    private final HttpFields fields;
    /** If no host has been named, the first request's origin takes their place. */
    private final AtomicReference<HeaderHosts> hosts;

    private final Set<String> seenOnHttps =
            Collections.synchronizedSet(Collections.newSetFromMap(new RecentlyUsed<>(MOST_REMEMBERED)));

    public SecretHeaders(SecretPolicy policy) {
        this.fields = policy.fields();
        this.hosts = new AtomicReference<>(policy.hosts());
    }

    /** A redirect to another host goes on without the secrets. So does a request for one, unless {@code blocksOtherHosts}. */
    public Interceptor step(boolean blocksOtherHosts) {
        return (call, rest) ->
                rest.send(call.request().has(Option.WITHOUT_SECRETS) ? call : authorize(call, blocksOtherHosts));
    }

    private RealCall authorize(RealCall call, boolean blocksOtherHosts) throws FetchException {
        Url url = call.target();
        boolean redirected = call.guards().leftOrigin();
        Grant grant = hosts.updateAndGet(known -> known.isUnset() ? known.andOriginOf(url) : known)
                .grantFor(url, !redirected);
        boolean inClear = grant == Grant.UNLESS_IN_CLEAR_ON_THE_INTERNET;
        boolean downgraded = inClear && seenOnHttps.contains(url.host());
        if (redirected) {
            boolean withheld = grant == Grant.NONE
                    || downgraded
                    || (inClear && (call.publicOnly() || call.trail().cameByHttps()));
            call.trail().setSecretsWithheld(withheld);
            if (withheld) {
                return call;
            }
        } else if (grant == Grant.NONE && blocksOtherHosts) {
            throw new FetchException(
                    Code.BLOCKED,
                    "The secret headers are not meant for " + url.origin() + ". Name it as a header host");
        } else if (grant == Grant.NONE) {
            return call;
        } else if (downgraded) {
            throw WireFault.secretsInClearText(url);
        }
        if (url.secure()) {
            seenOnHttps.add(url.host());
        }
        RealCall withSecrets = call.withFields(addedTo(call.request().fields()));
        return inClear ? withSecrets.withPrivateOnly() : withSecrets;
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

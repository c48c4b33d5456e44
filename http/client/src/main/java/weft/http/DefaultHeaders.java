package weft.http;

import com.github.luben.zstd.Zstd;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.PreEncodedHttpField;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException.Code;

/** Adds the fetcher's headers to those of the request, and keeps its secret ones from hosts that were not named. */
final class DefaultHeaders implements Step {
    private final HttpFields fields;
    private final HttpFields open;
    private final boolean secret;
    private final Predicate<String> mayHaveSecrets;

    DefaultHeaders(HttpFields given, Set<String> omitted, @Nullable Predicate<String> hosts) {
        HttpFields.Mutable all = HttpFields.build();
        Stream.of(
                        new PreEncodedHttpField(HttpHeader.USER_AGENT, "Weft/0.1"),
                        new PreEncodedHttpField(HttpHeader.ACCEPT, "*/*"),
                        new PreEncodedHttpField(
                                HttpHeader.ACCEPT_ENCODING, given.contains(HttpHeader.RANGE) ? "identity" : codings()))
                .filter(own -> !given.contains(own.getName()) && !omitted.contains(own.getLowerCaseName()))
                .forEach(all::add);
        this.fields = all.add(given).asImmutable();
        this.open = HttpFields.from(fields.stream()
                .filter(field -> !Request.isSecret(field.getName()))
                .toArray(HttpField[]::new));
        this.secret = open.size() < fields.size();
        this.mayHaveSecrets = hosts != null ? hosts : onlyTheFirst();
    }

    @Override
    public Reply send(Call call, Rest rest) throws FetchException {
        String host = call.target().host();
        boolean secretless = call.request().isSecretless();
        if (secret && !secretless && !mayHaveSecrets.test(host)) {
            throw new FetchException(
                    Code.BLOCKED,
                    "The secret headers are not meant for " + host + ". Name it as a header host (--header-host)");
        }
        return rest.send(
                call.with(call.request().withFields(under(call.request().fields(), secretless ? open : fields))));
    }

    private static HttpFields under(HttpFields own, HttpFields defaults) {
        if (own.size() == 0) {
            return defaults;
        }
        HttpFields.Mutable all = HttpFields.build(defaults);
        if (own.contains(HttpHeader.RANGE)) { // A part of a compressed body could not be decoded.
            all.put(HttpHeader.ACCEPT_ENCODING, "identity");
        }
        own.forEach(field -> all.remove(field.getName()));
        return all.add(own).asImmutable();
    }

    /** The zstd decoder is native code, at which the JVM prints a warning unless it has been allowed. */
    private static String codings() {
        return Zstd.class.getModule().isNativeAccessEnabled() ? "gzip, deflate, br, zstd" : "gzip, deflate, br";
    }

    private static Predicate<String> onlyTheFirst() {
        AtomicReference<@Nullable String> first = new AtomicReference<>();
        return host -> first.compareAndSet(null, host) || host.equals(first.get());
    }
}

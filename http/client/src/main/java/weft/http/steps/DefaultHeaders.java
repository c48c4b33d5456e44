package weft.http.steps;

import com.github.luben.zstd.Zstd;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.PreEncodedHttpField;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.call.Fields;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;

/** Adds the fetcher's headers that go to every host to those of the request. */
public final class DefaultHeaders implements Interceptor {
    private final HttpFields fields;
    private final HttpFields forVerbatim;

    public DefaultHeaders(HttpFields given, Set<String> omitted, @Nullable String acceptEncoding) {
        String codings = acceptEncoding != null ? acceptEncoding : codings();
        HttpFields.Mutable all = HttpFields.build();
        Stream.of(
                        new PreEncodedHttpField(HttpHeader.USER_AGENT, "Weft/0.1"),
                        new PreEncodedHttpField(HttpHeader.ACCEPT, "*/*"),
                        new PreEncodedHttpField(
                                HttpHeader.ACCEPT_ENCODING, given.contains(HttpHeader.RANGE) ? "identity" : codings))
                .filter(own -> !given.contains(own.getName()) && !omitted.contains(own.getLowerCaseName()))
                .forEach(all::add);
        this.fields = all.add(given).asImmutable();
        this.forVerbatim = Fields.keeping(fields, name -> !name.equals("accept-encoding"));
    }

    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        HttpFields own = call.request().fields();
        boolean verbatim = call.request().has(RealRequest.Option.VERBATIM);
        return rest.send(call.withFields(
                verbatim ? under(own, forVerbatim, false) : under(own, fields, own.contains(HttpHeader.RANGE))));
    }

    private static HttpFields under(HttpFields own, HttpFields defaults, boolean wantsPart) {
        if (own.size() == 0) {
            return defaults;
        }
        HttpFields.Mutable all = HttpFields.build(defaults);
        if (wantsPart) { // A part of a compressed body could not be decoded.
            all.put(HttpHeader.ACCEPT_ENCODING, "identity");
        }
        own.forEach(field -> all.remove(field.getName()));
        return all.add(own).asImmutable();
    }

    /** The zstd decoder is native code, at which the JVM prints a warning unless it has been allowed. */
    private static String codings() {
        return Zstd.class.getModule().isNativeAccessEnabled() ? "gzip, deflate, br, zstd" : "gzip, deflate, br";
    }
}

package weft.http.steps;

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
import weft.http.coding.ContentCoding;

/** Adds the fetcher's headers that go to every host to those of the request. */
public record DefaultHeaders(HttpFields fields, boolean negotiatesCoding) implements Interceptor {
    public static DefaultHeaders of(HttpFields given, Set<String> omitted, @Nullable String acceptEncoding) {
        String codings = acceptEncoding != null ? acceptEncoding : ContentCoding.accepted();
        HttpFields.Mutable all = HttpFields.build();
        Stream.of(
                        new PreEncodedHttpField(HttpHeader.USER_AGENT, "Weft/0.1"),
                        new PreEncodedHttpField(HttpHeader.ACCEPT, "*/*"),
                        new PreEncodedHttpField(
                                HttpHeader.ACCEPT_ENCODING, given.contains(HttpHeader.RANGE) ? "identity" : codings))
                .filter(own -> !given.contains(own.getName()) && !omitted.contains(own.getLowerCaseName()))
                .forEach(all::add);
        return new DefaultHeaders(all.add(given).asImmutable(), true);
    }

    public DefaultHeaders withoutAcceptEncoding() {
        return new DefaultHeaders(Fields.keeping(fields, name -> !name.equals("accept-encoding")), false);
    }

    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        HttpFields own = call.request().fields();
        return rest.send(call.withFields(own.size() == 0 ? fields : overriddenBy(own)));
    }

    private HttpFields overriddenBy(HttpFields own) {
        HttpFields.Mutable all = HttpFields.build(fields);
        if (negotiatesCoding && own.contains(HttpHeader.RANGE)) { // A part of a compressed body could not be decoded.
            all.put(HttpHeader.ACCEPT_ENCODING, "identity");
        }
        own.forEach(field -> all.remove(field.getName()));
        return all.add(own).asImmutable();
    }
}

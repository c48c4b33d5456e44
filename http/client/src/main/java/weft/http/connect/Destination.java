package weft.http.connect;

import org.jspecify.annotations.Nullable;
import weft.http.call.RealCall;
import weft.http.url.Url;

/**
 * Where a connection is to lead.
 *
 * @param publicOnly whether a local or private address is to be refused
 * @param proxy the request's own, if it has one
 */
public record Destination(
        Url url, boolean publicOnly, @Nullable String proxy) {
    static Destination of(RealCall call) {
        return new Destination(
                call.target(), call.publicOnly(), call.request().options().proxy());
    }
}

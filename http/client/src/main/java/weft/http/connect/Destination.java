package weft.http.connect;

import org.jspecify.annotations.Nullable;
import weft.http.call.Option;
import weft.http.call.Option.TlsSettings;
import weft.http.call.RealCall;
import weft.http.call.RealRequest;
import weft.http.url.Url;

/**
 * Where a connection is to lead.
 *
 * @param publicOnly whether a local or private address is to be refused
 * @param proxy the request's own, if it has one
 * @param proxyAuthorization the request's header of that name, for a CONNECT
 * @param tls the request's own, if it has any
 */
public record Destination(
        Url url,
        boolean publicOnly,
        @Nullable String proxy,
        @Nullable String proxyAuthorization,
        @Nullable TlsSettings tls) {
    static Destination of(RealCall call) {
        RealRequest request = call.request();
        return new Destination(
                call.target(),
                call.publicOnly(),
                request.get(Option.PROXY),
                request.proxyAuthorization(),
                request.get(Option.TLS));
    }
}

package weft.http.connect;

import weft.http.call.RealCall;
import weft.http.url.Url;

/**
 * Where a connection is to lead.
 *
 * @param publicOnly whether a local or private address is to be refused
 */
public record Destination(Url url, boolean publicOnly) {
    static Destination of(RealCall call) {
        return new Destination(call.target(), call.publicOnly());
    }
}

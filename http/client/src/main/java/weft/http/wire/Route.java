package weft.http.wire;

import java.net.InetAddress;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;
import weft.http.call.ReplyHead;
import weft.http.url.Url;

/**
 * An open connection, and where it leads.
 *
 * @param peer the server's address; behind a proxy it is not known
 * @param isPublic whether the server counts as public
 * @param forwardingProxy an HTTP proxy that takes whole URLs, rather than making a tunnel
 */
public record Route(
        HttpConnection connection,
        @Nullable InetAddress peer,
        boolean isPublic,
        @Nullable Url forwardingProxy) {
    ReplyHead headOf(int status, String reason, HttpFields fields, ReplyHead.@Nullable Extras extras) {
        return new ReplyHead(
                status, reason, fields, connection.isHttp2(), peer, connection.tlsSession(), isPublic, extras);
    }
}

package weft.http.jdk;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.CookieHandler;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import org.eclipse.jetty.http.HttpFields;
import weft.http.call.Fields;
import weft.http.call.Option;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.steps.Interceptor;

/** The steps for a client's own proxy selector and cookie handler. Each request of a redirect passes them. */
final class ClientSteps {
    private ClientSteps() {}

    /** As in the JDK, only the selector's first choice counts. */
    static Interceptor choosingProxy(ProxySelector selector) {
        return (call, rest) -> {
            Proxy proxy = selector.select(uriOf(call)).stream().findFirst().orElse(Proxy.NO_PROXY);
            String choice = proxy.address() instanceof InetSocketAddress address
                    ? (proxy.type() == Proxy.Type.SOCKS ? "socks5h://" : "")
                            + HostAndPort.fromParts(address.getHostString(), address.getPort())
                    : "";
            return rest.send(call.withRequest(call.request().with(Option.PROXY, choice)));
        };
    }

    static Interceptor keepingCookies(CookieHandler handler) {
        return (call, rest) -> Adapting.carryingIoFailure(() -> {
            RealReply reply = rest.send(withCookies(call, handler));
            return reply.closedOnFailure(() -> {
                handler.put(uriOf(call), Fields.toMap(reply.fields()));
                return reply;
            });
        });
    }

    static URI uriOf(RealCall call) {
        return URI.create(call.request().url());
    }

    private static RealCall withCookies(RealCall call, CookieHandler handler) throws IOException {
        HttpFields.Mutable fields = HttpFields.build(call.request().fields());
        Adapting.addCookies("Cookie", handler.get(uriOf(call), Fields.toMap(fields)), fields);
        return call.withFields(fields);
    }
}

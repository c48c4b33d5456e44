package weft.http.connect;

import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import weft.http.call.TimeoutPolicy;
import weft.http.connect.address.Proxies;
import weft.http.url.Url;

/**
 * How connections are opened and kept.
 *
 * @param mostOpen over all hosts and hubs, or a long list would use up descriptors
 * @param resolved addresses that need no look-up, by host and port
 */
public record ConnectSettings(
        int mostOpen,
        TimeoutPolicy timeouts,
        Proxies proxies,
        Map<String, List<InetAddress>> resolved,
        @Nullable SSLContext sslContext,
        Predicate<InetAddress> isPublic) {
    /** Null if the host needs a look-up. */
    public @Nullable List<InetAddress> resolvedAddresses(Url url) {
        return resolved.getOrDefault(url.host() + ":" + url.port(), resolved.get("*:" + url.port()));
    }
}

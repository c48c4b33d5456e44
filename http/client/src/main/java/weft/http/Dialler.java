package weft.http;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.List;
import java.util.Objects;
import weft.http.FetchException.Code;
import weft.http.jetty.JettyOnHub;
import weft.http.jetty.Link;
import weft.http.url.Url;
import weft.hub.Clause;
import weft.hub.Descriptor;
import weft.hub.Hub;
import weft.hub.Readiness;

/** Opens connections, in the tasklet that needs them. */
final class Dialler {
    private final Hub hub;
    private final Settings settings;
    private final JettyOnHub jetty;
    private final Lookups lookups;

    Dialler(Hub hub, Settings settings, JettyOnHub jetty) {
        this.hub = hub;
        this.settings = settings;
        this.jetty = jetty;
        this.lookups = new Lookups(hub);
    }

    /** Tries the host's addresses in turn. Each gets an equal share of the time that is left. */
    Link dial(Call call, long deadline) throws FetchException {
        Url url = call.url();
        List<InetAddress> addresses = allowed(call, lookups.resolve(call.fiber(), url, nanosLeft(call, deadline)));
        IOException failure = null;
        for (int i = 0; i < addresses.size(); i++) {
            long share = nanosLeft(call, deadline) / (addresses.size() - i);
            try {
                return connect(call, new InetSocketAddress(addresses.get(i), url.port()), share);
            } catch (IOException e) {
                failure = e;
            }
        }
        throw new FetchException(
                failure instanceof SocketTimeoutException ? Code.TIMEOUT : Code.CONNECT,
                "Cannot connect to " + url.authority() + ": "
                        + Objects.requireNonNull(failure).getMessage(),
                failure);
    }

    private List<InetAddress> allowed(Call call, List<InetAddress> addresses) throws FetchException {
        if (!call.publicOnly()) {
            return addresses;
        }
        List<InetAddress> allowed =
                addresses.stream().filter(settings.isPublic()).toList();
        if (allowed.isEmpty()) {
            throw new FetchException(Code.BLOCKED, "A public server redirected to a local or private address");
        }
        return allowed;
    }

    private Link connect(Call call, InetSocketAddress address, long nanos) throws IOException {
        SocketChannel channel = SocketChannel.open();
        Descriptor descriptor = new Descriptor(channel);
        try {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            if (!channel.connect(address) && !channel.finishConnect()) {
                Clause connected = Readiness.clause(hub, descriptor, Readiness.CONNECTED);
                call.fiber().await(connected.or(hub.ioTimers().after(nanos)));
                if (!channel.finishConnect()) {
                    throw new SocketTimeoutException("Timed out");
                }
            }
            return jetty.open(call.url(), channel, descriptor);
        } catch (UnsupportedAddressTypeException e) {
            descriptor.close();
            throw new SocketException("This JVM has no IPv6", e);
        } catch (Throwable failedOrKilled) {
            descriptor.close();
            throw failedOrKilled;
        }
    }

    private static long nanosLeft(Call call, long deadline) throws FetchException {
        return Math.min(deadline - System.nanoTime(), call.journal().nanosLeft());
    }
}

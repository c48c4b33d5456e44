import java.net.spi.InetAddressResolverProvider;
import org.jspecify.annotations.NullMarked;

/** The hub, tasklets, channels and cooperative sockets. */
@NullMarked
@SuppressWarnings("module") // The modules above are built later, so the compiler cannot see them.
module weft.core {
    requires java.instrument;
    requires jdk.management;
    requires jdk.unsupported;
    requires static com.google.errorprone.annotations;
    requires static java.sql;
    requires static org.jspecify;

    exports weft;
    exports weft.env;
    exports weft.flow;
    exports weft.jdbc;
    exports weft.net;
    exports weft.sync;
    exports weft.agent to
            java.instrument;
    exports weft.sandbox to
            weft.http,
            weft.sim;
    exports weft.spin to
            java.instrument,
            weft.sim;
    exports weft.hub to
            weft.bulk,
            weft.http,
            weft.sim;

    uses InetAddressResolverProvider;

    provides InetAddressResolverProvider with
            weft.net.dns.OffloadingResolverProvider;
}

package weft.sim.hooks;

import static weft.sim.rewrite.Hook.Kind.ENTRY;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ProtocolFamily;
import java.net.Proxy;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver.LookupPolicy;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.rewrite.Hook;
import weft.sim.tcp.Names;
import weft.sim.tls.Authority;

/** Sends a simulation's channels, look-ups and default TLS to its own network. */
public final class NetworkHooks {
    private static final String PROVIDER = "sun/nio/ch/SelectorProviderImpl.";
    private static final LookupPolicy ANY_FAMILY = LookupPolicy.of(LookupPolicy.IPV4 | LookupPolicy.IPV6);
    private static final MethodHandle TRUSTED_BY =
            Internals.method("sun.security.validator.Validator", "getTrustedCertificates");
    private static final MethodHandle TRUSTED_BY_DEFAULT =
            Internals.method("sun.security.ssl.TrustStoreManager", "getTrustedCerts");

    private NetworkHooks() {}

    @Hook(kind = ENTRY, at = "*SelectorProvider.openSelector", in = "sun/nio/ch/")
    public static @Nullable Object openSelector(@Nullable Machine machine) throws IOException {
        return machine != null && !machine.isInitialising()
                ? machine.owner().transport().openSelector()
                : null;
    }

    @Hook(kind = ENTRY, at = PROVIDER + "openPipe")
    public static @Nullable Object openPipe(@Nullable Machine machine) throws IOException {
        return machine != null && !machine.isInitialising()
                ? machine.owner().transport().openPipe()
                : null;
    }

    @Hook(kind = ENTRY, at = PROVIDER + "openSocketChannel()")
    public static @Nullable Object openSocket(@Nullable Machine machine) throws IOException {
        return machine != null && !machine.isInitialising()
                ? machine.owner().transport().openSocketChannel()
                : null;
    }

    @Hook(kind = ENTRY, at = PROVIDER + "openSocketChannel(L")
    public static @Nullable Object openSocketOfFamily(@Nullable Machine machine, Object provider, ProtocolFamily family)
            throws IOException {
        return machine != null && !machine.isInitialising()
                ? machine.owner().transport().openSocketChannel(family)
                : null;
    }

    @Hook(kind = ENTRY, at = PROVIDER + "openServerSocketChannel()")
    public static @Nullable Object openServer(@Nullable Machine machine) throws IOException {
        return machine != null && !machine.isInitialising()
                ? machine.owner().transport().openServerSocketChannel()
                : null;
    }

    @Hook(kind = ENTRY, at = PROVIDER + "openServerSocketChannel(L")
    public static @Nullable Object openServerOfFamily(@Nullable Machine machine, Object provider, ProtocolFamily family)
            throws IOException {
        return machine != null && !machine.isInitialising()
                ? machine.owner().transport().openServerSocketChannel(family)
                : null;
    }

    @Hook(
            kind = ENTRY,
            at = {PROVIDER + "openDatagramChannel()", PROVIDER + "openUninterruptibleDatagramChannel"})
    public static @Nullable Object openDatagram(@Nullable Machine machine) throws IOException {
        return machine != null && !machine.isInitialising()
                ? machine.owner().transport().openDatagramChannel()
                : null;
    }

    @Hook(kind = ENTRY, at = PROVIDER + "openDatagramChannel(L")
    public static @Nullable Object openDatagramOfFamily(
            @Nullable Machine machine, Object provider, ProtocolFamily family) throws IOException {
        return machine != null && !machine.isInitialising()
                ? machine.owner().transport().openDatagramChannel(family)
                : null;
    }

    /** Netty, under whatever name it is shaded, then falls back on NIO. */
    @Hook(
            kind = ENTRY,
            at = {
                "*/channel/epoll/Epoll.isAvailable",
                "*/channel/kqueue/KQueue.isAvailable",
                "*/channel/uring/IoUring.isAvailable",
                "*/channel/uring/IOUring.isAvailable"
            })
    public static @Nullable Object nativeTransportIsAvailable(@Nullable Machine machine) {
        return (machine != null && !machine.isInitialising()) ? false : null;
    }

    /** It comes before the JVM's one cache. */
    @Hook(kind = ENTRY, at = "java/net/InetAddress.getAllByName0(Ljava/lang/String;Z")
    public static @Nullable Object lookUp(@Nullable Machine machine, String name) throws UnknownHostException {
        if (machine == null) {
            SealHooks.refuseLookupIfSealed(name);
            return null;
        }
        Names names = machine.owner().names();
        return machine.isInitialising()
                ? names.lookUpAtOnce(name)
                : names.lookupByName(name, ANY_FAMILY).toArray(InetAddress[]::new);
    }

    @Hook(kind = ENTRY, at = "java/net/InetAddress.getHostFromNameService")
    public static @Nullable Object lookUpName(@Nullable Machine machine, InetAddress address) {
        try {
            return machine == null ? null : machine.owner().names().lookupByAddress(address.getAddress());
        } catch (UnknownHostException _) {
            return address.getHostAddress();
        }
    }

    @Hook(kind = ENTRY, at = "java/net/InetAddress.getLocalHost")
    public static @Nullable Object localHost(@Nullable Machine machine) {
        if (machine == null) {
            return null;
        }
        return machine.isInitialising()
                ? InetAddress.getLoopbackAddress()
                : machine.running().host().life().node().address();
    }

    @Hook(kind = ENTRY, at = "java/net/InetAddress.isReachable(Ljava")
    public static @Nullable Object isReachable(
            @Nullable Machine machine,
            InetAddress address,
            @Nullable NetworkInterface through,
            int hops,
            int timeoutMillis)
            throws IOException {
        if (machine != null && !machine.isInitialising()) {
            return machine.owner().transport().isReachable(address, timeoutMillis);
        }
        SealHooks.refuseRealNetwork(machine);
        return null;
    }

    /** A simulation is the same on every machine, whatever proxy that has. */
    @Hook(kind = ENTRY, at = "sun/net/spi/DefaultProxySelector.select")
    public static @Nullable Object selectProxy(@Nullable Machine machine) {
        return machine == null ? null : List.of(Proxy.NO_PROXY);
    }

    /** The chain alone: the caller goes on to check the host's name. */
    @Hook(
            kind = ENTRY,
            at =
                    "sun/security/validator/Validator.validate([Ljava/security/cert/X509Certificate;Ljava/util/Collection;Ljava/util/List;")
    public static @Nullable Object trustHosts(
            @Nullable Machine machine, Object validator, X509Certificate @Nullable [] chain) throws Throwable {
        if (machine == null || chain == null || chain.length == 0 || !Authority.hasIssued(chain[0])) {
            return null;
        }
        boolean isDefault =
                ((Collection<?>) TRUSTED_BY.invoke(validator)).containsAll((Collection<?>) TRUSTED_BY_DEFAULT.invoke());
        return isDefault ? new X509Certificate[] {chain[0], Authority.root()} : null;
    }

    /** It keeps sessions, which would shorten a later run's handshakes. */
    @Hook(kind = ENTRY, at = "javax/net/ssl/SSLContext.getDefault")
    public static @Nullable Object defaultSslContext(@Nullable Machine machine) {
        return machine != null && !machine.isInitialising()
                ? machine.running()
                        .host()
                        .locals()
                        .get(SSLContext.class, () -> Internals.call(() -> SSLContext.getInstance("Default")))
                : null;
    }

    @Hook(kind = ENTRY, at = "javax/net/ssl/SSLContext.setDefault")
    public static @Nullable Object setDefaultSslContext(@Nullable Machine machine, SSLContext context) {
        if (machine == null || machine.isInitialising()) {
            return null;
        }
        machine.running().host().locals().set(SSLContext.class, Objects.requireNonNull(context));
        return Hooks.DONE;
    }
}

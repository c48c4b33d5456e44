package weft.net.dns;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.InetAddress;
import java.net.spi.InetAddressResolver;
import java.net.spi.InetAddressResolverProvider;
import java.util.ServiceLoader;
import weft.hub.JdkAccess;

/**
 * Makes {@code InetAddress} look-ups cooperative. The JDK uses the first provider that it finds, so this one wraps the
 * provider that it displaced, or else the built-in resolver.
 */
public final class OffloadingResolverProvider extends InetAddressResolverProvider {
    /** For {@link ServiceLoader}. */
    public OffloadingResolverProvider() {}

    @Override
    public InetAddressResolver get(Configuration configuration) {
        return new OffloadingResolver(ServiceLoader.load(InetAddressResolverProvider.class).stream()
                .filter(provider -> provider.type() != OffloadingResolverProvider.class)
                .findFirst()
                .map(provider -> provider.get().get(configuration))
                .orElseGet(configuration::builtinResolver));
    }

    @Override
    public String name() {
        return "Weft";
    }

    /** For a simulation, whose look-ups must not escape where another provider comes first on the class path. */
    public static synchronized void putInFront() {
        try {
            MethodHandles.Lookup jdk = JdkAccess.lookup();
            var current = (InetAddressResolver)
                    jdk.findStatic(InetAddress.class, "resolver", MethodType.methodType(InetAddressResolver.class))
                            .invoke();
            if (!(current instanceof OffloadingResolver)) {
                jdk.findStaticVarHandle(InetAddress.class, "resolver", InetAddressResolver.class)
                        .setVolatile(new OffloadingResolver(current));
            }
        } catch (Throwable e) {
            throw new UnsupportedOperationException("This JVM does not let Weft simulate look-ups. Use a JDK 25", e);
        }
    }
}

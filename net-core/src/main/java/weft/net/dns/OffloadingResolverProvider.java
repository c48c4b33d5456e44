package weft.net.dns;

import java.net.spi.InetAddressResolver;
import java.net.spi.InetAddressResolverProvider;
import java.util.ServiceLoader;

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
}

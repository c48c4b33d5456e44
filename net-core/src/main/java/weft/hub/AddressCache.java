package weft.hub;

import java.net.InetAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentMap;

/**
 * {@code InetAddress}'s one cache for the whole JVM. It would pass a simulation's names on to the real world and to other
 * simulations, and theirs to it. So while any simulation runs, nothing stays in it.
 */
public final class AddressCache {
    private static final Map<?, ?> ENTRIES = find();

    private AddressCache() {}

    /** For a resolver. A look-up whose entry has gone is not remembered. */
    public static void forget(String host) {
        ENTRIES.remove(host);
    }

    static void clear() {
        ENTRIES.clear();
    }

    private static Map<?, ?> find() {
        try {
            return (Map<?, ?>) JdkAccess.lookup()
                    .findStaticVarHandle(InetAddress.class, "cache", ConcurrentMap.class)
                    .get();
        } catch (ReflectiveOperationException e) {
            throw new UnsupportedOperationException("This JVM does not let Weft simulate look-ups. Use a JDK 25", e);
        }
    }
}

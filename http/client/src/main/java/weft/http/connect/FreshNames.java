package weft.http.connect;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.Map;
import weft.http.memory.RecentlyUsed;

/**
 * Looks a name up again after a failure. The JDK remembers one for ten seconds, which is longer than all the retries take,
 * and its setting for that is the whole JVM's. But its cache tells capitals apart and DNS does not, so after each failure
 * the name is spelt another way.
 */
final class FreshNames {
    private static final Map<String, Integer> FAILURES = Collections.synchronizedMap(new RecentlyUsed<>(10_000));

    private FreshNames() {}

    /** Blocks. */
    static InetAddress[] lookUp(String host) throws UnknownHostException {
        try {
            return InetAddress.getAllByName(spelling(host, FAILURES.getOrDefault(host, 0)));
        } catch (UnknownHostException e) {
            FAILURES.merge(host, 1, Integer::sum);
            throw e;
        }
    }

    /** Each bit of the number makes one letter a capital. */
    private static String spelling(String host, int number) {
        char[] name = host.toCharArray();
        int bits = number;
        for (int i = 0; i < name.length && bits != 0; i++) {
            if (Character.isLetter(name[i])) {
                name[i] = (bits & 1) == 0 ? name[i] : Character.toUpperCase(name[i]);
                bits >>>= 1;
            }
        }
        return new String(name);
    }
}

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
    private static final Map<String, Integer> SPELLINGS = Collections.synchronizedMap(new RecentlyUsed<>(10_000));

    private FreshNames() {}

    /** Blocks. With {@code afresh}, it takes a new spelling at once. */
    static InetAddress[] lookUp(String host, boolean afresh) throws UnknownHostException {
        int number = afresh ? SPELLINGS.merge(host, 1, Integer::sum) : SPELLINGS.getOrDefault(host, 0);
        try {
            return InetAddress.getAllByName(spelling(host, number));
        } catch (UnknownHostException e) {
            SPELLINGS.merge(host, number + 1, Math::max);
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

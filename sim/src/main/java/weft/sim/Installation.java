package weft.sim;

import weft.net.CooperativeSockets;
import weft.net.dns.OffloadingResolverProvider;

/** Puts Weft under the JVM's sockets and look-ups, once. */
final class Installation {
    private static boolean done;

    private Installation() {}

    static synchronized void ensure() {
        if (!done) {
            CooperativeSockets.install();
            OffloadingResolverProvider.putInFront();
            done = true;
        }
    }
}

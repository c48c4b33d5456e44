package weft.http;

import java.net.Inet4Address;
import java.net.InetAddress;

/** Tells the internet from the networks behind the user's firewall. */
final class Addresses {
    private Addresses() {}

    static boolean isPublic(InetAddress address) {
        if (address.isAnyLocalAddress()
                || address.isLoopbackAddress()
                || address.isLinkLocalAddress()
                || address.isSiteLocalAddress()
                || address.isMulticastAddress()) {
            return false;
        }
        byte[] bytes = address.getAddress();
        if (address instanceof Inet4Address) {
            boolean thisNetwork = bytes[0] == 0;
            boolean carrierGradeNat = bytes[0] == 100 && (bytes[1] & 0xC0) == 64;
            return !thisNetwork && !carrierGradeNat;
        }
        boolean uniqueLocal = (bytes[0] & 0xFE) == 0xFC;
        return !uniqueLocal;
    }
}

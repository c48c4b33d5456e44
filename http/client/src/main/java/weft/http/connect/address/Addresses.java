package weft.http.connect.address;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Tells the internet from the networks behind the user's firewall. */
public final class Addresses {
    private static final List<AddressRange> PRIVATE = ranges(
            "0.0.0.0/8", // This network
            "10.0.0.0/8",
            "100.64.0.0/10", // Carrier-grade NAT
            "127.0.0.0/8",
            "169.254.0.0/16", // Link-local
            "172.16.0.0/12",
            "192.0.0.0/24", // Protocol assignments
            "192.168.0.0/16",
            "198.18.0.0/15", // Benchmarking
            "224.0.0.0/3", // Multicast, and reserved
            "64:ff9b:1::/48", // A network's own NAT64
            "fc00::/7", // Unique local
            "fe80::/9", // Link-local and site-local
            "ff00::/8"); // Multicast

    /** Compatible, translated and NAT64 addresses end in an IPv4 one. So do :: and ::1, in effect. */
    private static final List<AddressRange> ENDING_IN_IPV4 = ranges("::/96", "::ffff:0:0:0/96", "64:ff9b::/96");

    private static final AddressRange SIX_TO_FOUR = AddressRange.parse("2002::/16");
    private static final AddressRange TEREDO = AddressRange.parse("2001::/32");

    private Addresses() {}

    /** An IPv6 address that wraps an IPv4 one is judged by the address inside. */
    public static boolean isPublic(InetAddress address) {
        byte[] bytes = unwrapped(AddressRange.bytesOf(address));
        return PRIVATE.stream().noneMatch(range -> range.contains(bytes));
    }

    private static byte[] unwrapped(byte[] address) {
        if (ENDING_IN_IPV4.stream().anyMatch(range -> range.contains(address))) {
            return Arrays.copyOfRange(address, 12, 16);
        }
        if (SIX_TO_FOUR.contains(address)) {
            return Arrays.copyOfRange(address, 2, 6);
        }
        if (TEREDO.contains(address)) {
            return ByteBuffer.allocate(4)
                    .putInt(~ByteBuffer.wrap(address).getInt(12))
                    .array();
        }
        return address;
    }

    private static List<AddressRange> ranges(String... ranges) {
        return Stream.of(ranges).map(AddressRange::parse).toList();
    }
}

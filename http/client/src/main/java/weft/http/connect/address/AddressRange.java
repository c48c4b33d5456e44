package weft.http.connect.address;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;

/**
 * The addresses that share their first bits. Jetty's own pattern refuses {@code 127.0.0.1/8}, and looks names up.
 *
 * @param length of an address, in bytes
 */
record AddressRange(int length, int freeBits, BigInteger prefix) {
    /** Takes {@code address/bits} or a single address, and throws IllegalArgumentException at all else. */
    static AddressRange parse(String text) {
        String[] parts = text.split("/", 2);
        byte[] address = InetAddress.ofLiteral(parts[0]).getAddress();
        int allBits = address.length * Byte.SIZE;
        int bits = parts.length == 1 ? allBits : Integer.parseInt(parts[1]);
        if (bits < 0 || bits > allBits) {
            throw new IllegalArgumentException("An address does not have " + bits + " bits");
        }
        return new AddressRange(address.length, allBits - bits, new BigInteger(1, address).shiftRight(allBits - bits));
    }

    /** A resolver may give an IPv4 address in its IPv6 form, {@code ::ffff:127.0.0.1}. This gives its four bytes. */
    static byte[] bytesOf(InetAddress address) {
        try {
            return InetAddress.getByAddress(address.getAddress()).getAddress();
        } catch (UnknownHostException e) {
            throw new AssertionError("An address has 4 or 16 bytes", e);
        }
    }

    boolean contains(byte[] address) {
        return address.length == length
                && new BigInteger(1, address).shiftRight(freeBits).equals(prefix);
    }
}

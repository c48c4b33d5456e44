package weft.http.url;

import java.net.Inet6Address;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;

/** IPv6 addresses, in the shortest form. The JDK reads them; it accepts a little more than a URL may hold. */
final class Ipv6 {
    /** Groups of up to four digits, perhaps a dotted quad without leading zeros, and no zone. */
    private static final Pattern SHAPE =
            Pattern.compile("(\\p{XDigit}{0,4}:){2,8}(\\p{XDigit}{0,4}|((0|[1-9]\\d{0,2})\\.){3}(0|[1-9]\\d{0,2}))");

    private Ipv6() {}

    static String normalise(String text) throws InvalidUrlException {
        ByteBuffer bytes = ByteBuffer.wrap(parse(text));
        StringBuilder full = new StringBuilder(":");
        while (bytes.hasRemaining()) {
            full.append(Integer.toHexString(bytes.getChar())).append(':');
        }
        for (int zeros = 8; zeros >= 2; zeros--) {
            int run = full.indexOf(":" + "0:".repeat(zeros));
            if (run >= 0) {
                String before = full.substring(Math.min(1, run), run);
                String after = full.substring(Math.min(run + 2 * zeros + 1, full.length() - 1), full.length() - 1);
                return before + "::" + after;
            }
        }
        return full.substring(1, full.length() - 1);
    }

    private static byte[] parse(String text) throws InvalidUrlException {
        try {
            if (SHAPE.matcher(text).matches()) {
                byte[] bytes = Inet6Address.ofLiteral(text).getAddress();
                // The JDK turns an IPv4-mapped address into an IPv4 one.
                return bytes.length == 16
                        ? bytes
                        : ByteBuffer.allocate(16)
                                .putShort(10, (short) 0xFFFF)
                                .put(12, bytes)
                                .array();
            }
        } catch (IllegalArgumentException _) {
            // As invalid as the rest.
        }
        throw new InvalidUrlException("The host is not a valid IPv6 address");
    }
}

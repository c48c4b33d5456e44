package weft.http.url;

/** IPv4 addresses in every spelling that a browser takes: decimal, octal or hex, in one to four parts. */
final class Ipv4 {
    private static final long NOT_A_NUMBER = -1;
    private static final long TOO_LARGE = 1L << 32;

    private Ipv4() {}

    /** A host whose last label is a number is an address, or else invalid. It is never a name. */
    static boolean endsInNumber(String host) {
        int end = host.endsWith(".") ? host.length() - 1 : host.length();
        int start = host.lastIndexOf('.', end - 1) + 1;
        return start < end
                && (number(host, start, end, 10) != NOT_A_NUMBER || number(host, start, end) != NOT_A_NUMBER);
    }

    static String normalise(String host) throws InvalidUrlException {
        int length = host.endsWith(".") ? host.length() - 1 : host.length();
        long address = 0;
        int start = 0;
        for (int bitsLeft = 32; bitsLeft > 0; bitsLeft -= 8) {
            int dot = host.indexOf('.', start, length);
            long part = number(host, start, dot < 0 ? length : dot);
            // The last part fills all the bytes that are left.
            if (part == NOT_A_NUMBER || part >= 1L << (dot < 0 ? bitsLeft : 8)) {
                break;
            }
            if (dot < 0) {
                address |= part;
                return (address >> 24) + "." + (address >> 16 & 255) + "." + (address >> 8 & 255) + "."
                        + (address & 255);
            }
            address |= part << (bitsLeft - 8);
            start = dot + 1;
        }
        throw new InvalidUrlException("The host is not a valid IPv4 address");
    }

    private static long number(String host, int start, int end) {
        if (start == end) {
            return NOT_A_NUMBER;
        }
        if (host.startsWith("0x", start)) {
            return number(host, start + 2, end, 16);
        }
        return number(host, start, end, host.charAt(start) == '0' ? 8 : 10);
    }

    private static long number(String host, int start, int end, int radix) {
        long value = 0;
        for (int i = start; i < end; i++) {
            int digit = Character.digit(host.charAt(i), radix);
            if (digit < 0) {
                return NOT_A_NUMBER;
            }
            value = Math.min(value * radix + digit, TOO_LARGE);
        }
        return value;
    }
}

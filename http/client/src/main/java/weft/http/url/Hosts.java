package weft.http.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.text.IDNA;
import com.ibm.icu.util.ICUInputTooLongException;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** Brings a URL's host into its one ASCII form. */
final class Hosts {
    private static final String FORBIDDEN = "#%/:<>?@[\\]^|";

    private record Parsed(String raw, String host) {}

    /** URLs tend to come in runs from one host. Threads may race for this, and each sees a whole record. */
    private static Parsed last = new Parsed("localhost", "localhost");

    private Hosts() {}

    static String parse(String raw) throws InvalidUrlException {
        Parsed parsed = last;
        if (!parsed.raw.equals(raw)) {
            parsed = new Parsed(raw, normalise(raw));
            last = parsed;
        }
        return parsed.host;
    }

    private static String normalise(String raw) throws InvalidUrlException {
        if (raw.startsWith("[") && raw.endsWith("]")) {
            return "[" + Ipv6.normalise(raw.substring(1, raw.length() - 1)) + "]";
        }
        String name = raw.indexOf('%') < 0 ? raw : new String(PercentEncoding.decode(raw), UTF_8);
        String host = isAscii(name) ? name.toLowerCase(Locale.ROOT) : International.toAscii(name);
        if (host.isEmpty()) {
            throw new InvalidUrlException("The URL has no host");
        }
        for (int i = 0; i < host.length(); i++) {
            char c = host.charAt(i);
            if (c <= ' ' || c > '~' || FORBIDDEN.indexOf(c) >= 0) {
                throw new InvalidUrlException("The host has a character that no host can have");
            }
        }
        return Ipv4.endsInNumber(host) ? Ipv4.normalise(host) : host;
    }

    private static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x80) {
                return false;
            }
        }
        return true;
    }

    /** A class of its own, so that ICU loads only when a name needs it. */
    private static final class International {
        private static final IDNA UTS_46 =
                IDNA.getUTS46Instance(IDNA.NONTRANSITIONAL_TO_ASCII | IDNA.CHECK_BIDI | IDNA.CHECK_CONTEXTJ);

        /** What DNS forbids, but browsers let pass. */
        private static final Set<IDNA.Error> TOLERATED = EnumSet.of(
                IDNA.Error.EMPTY_LABEL,
                IDNA.Error.LABEL_TOO_LONG,
                IDNA.Error.DOMAIN_NAME_TOO_LONG,
                IDNA.Error.LEADING_HYPHEN,
                IDNA.Error.TRAILING_HYPHEN,
                IDNA.Error.HYPHEN_3_4);

        static String toAscii(String name) throws InvalidUrlException {
            IDNA.Info info = new IDNA.Info();
            try {
                String ascii =
                        UTS_46.nameToASCII(name, new StringBuilder(), info).toString();
                if (TOLERATED.containsAll(info.getErrors())) {
                    return ascii;
                }
            } catch (ICUInputTooLongException _) {
                // As invalid as the rest.
            }
            throw new InvalidUrlException("The host is not a valid international domain name");
        }
    }
}

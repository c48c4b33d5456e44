package weft.http.wire;

import java.net.ProtocolException;
import java.util.regex.Pattern;

/** What holds for the head of a response in every version of HTTP. */
public final class HeadRules {
    public static final int MOST_BYTES = 256 * 1024;

    /** A tiny header takes over ten times its size in memory. */
    public static final int MOST_FIELDS = 5000;

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cntrl}&&[^\t]]");

    private HeadRules() {}

    /** A value without control characters, and without spaces around it. */
    public static String clean(String value) {
        for (int i = 0; i < value.length(); i++) {
            if (Character.isISOControl(value.charAt(i))) {
                return CONTROL.matcher(value).replaceAll(" ").trim();
            }
        }
        return value.trim();
    }

    public static ProtocolException tooLarge() {
        return new ProtocolException("its headers are over " + MOST_BYTES / 1024 + " KiB, or more than " + MOST_FIELDS);
    }

    public static boolean isUsualInName(byte each) {
        int letter = each | 0x20;
        return (letter >= 'a' && letter <= 'z') || (each >= '0' && each <= '9') || each == '-' || each == '_';
    }
}

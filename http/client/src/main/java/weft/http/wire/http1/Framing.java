package weft.http.wire.http1;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** What a response's Content-Length and Transfer-Encoding headers come to, however many and odd they are. */
public final class Framing {
    /** So many always fit in a long. */
    static final int MOST_DIGITS = 18;

    private static final Set<String> COMPRESSIONS = Set.of("gzip", "x-gzip", "deflate", "br", "zstd");

    private final List<Long> lengths = new ArrayList<>(1);
    private final List<String> compressions = new ArrayList<>(0);
    private boolean chunked;

    /** What is no number is passed over. */
    public void addLengths(String list) {
        for (String item : list.split(",", -1)) {
            String trimmed = item.trim();
            String digits = trimmed.startsWith("+") ? trimmed.substring(1) : trimmed;
            if (lengths.size() < 2 && isLength(digits) && !lengths.contains(Long.valueOf(digits))) {
                lengths.add(Long.valueOf(digits));
            }
        }
    }

    public void addTransferCodings(String list) {
        for (String item : list.toLowerCase(Locale.ROOT).split(",", -1)) {
            String coding = item.trim();
            chunked |= coding.equals("chunked");
            if (COMPRESSIONS.contains(coding)) {
                compressions.add(coding);
            }
        }
    }

    /** Two, if they contradict each other. Chunks overrule any. */
    public List<Long> lengths() {
        return chunked ? List.of() : lengths;
    }

    /** These belong in Content-Encoding. */
    public List<String> compressions() {
        return compressions;
    }

    boolean isChunked() {
        return chunked;
    }

    private static boolean isLength(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return !text.isEmpty() && text.length() <= MOST_DIGITS;
    }
}

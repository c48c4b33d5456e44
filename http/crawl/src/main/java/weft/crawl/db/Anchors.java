package weft.crawl.db;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import weft.crawl.read.PageSource;
import weft.http.url.PercentEncoding;

/** The places in a page that a fragment can name. Databases hold them as sorted CRC-32 sums of the names. */
public final class Anchors {
    /** A page with more is not tested. */
    private static final int MOST = 100_000;

    /** The top of the page, a script's route or state, and a text directive need no element. */
    private static final Pattern NEEDS_NO_ELEMENT = Pattern.compile("(?is)|top|[!/].*|.*=.*");

    private final int[] sums;

    private Anchors(int[] sums) {
        this.sums = sums;
    }

    public static @Nullable Anchors in(PageSource page) throws IOException {
        Set<Integer> sums = new HashSet<>();
        page.forEachAnchor(name -> {
            if (sums.size() <= MOST) {
                sums.add(sumOf(name.getBytes(UTF_8)));
            }
        });
        return sums.size() > MOST
                ? null
                : new Anchors(sums.stream().mapToInt(Integer::intValue).sorted().toArray());
    }

    static Anchors of(byte[] stored) {
        int[] sums = new int[stored.length / Integer.BYTES];
        ByteBuffer.wrap(stored).asIntBuffer().get(sums);
        return new Anchors(sums);
    }

    byte[] bytes() {
        ByteBuffer bytes = ByteBuffer.allocate(sums.length * Integer.BYTES);
        bytes.asIntBuffer().put(sums);
        return bytes.array();
    }

    /** GitHub and its like put a prefix before the names in a document, which a script allows for. */
    boolean satisfy(String fragment) {
        int directive = fragment.indexOf(":~:");
        String name = directive < 0 ? fragment : fragment.substring(0, directive);
        return has(name.getBytes(UTF_8))
                || NEEDS_NO_ELEMENT.matcher(name).matches()
                || has(PercentEncoding.decode(name))
                || has(PercentEncoding.decode("user-content-" + name));
    }

    private boolean has(byte[] name) {
        return Arrays.binarySearch(sums, sumOf(name)) >= 0;
    }

    private static int sumOf(byte[] name) {
        CRC32 sum = new CRC32();
        sum.update(name);
        return (int) sum.getValue();
    }
}

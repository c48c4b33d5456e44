package weft.store.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import weft.lists.Row;
import weft.store.io.Digests;
import weft.store.io.LongArray;
import weft.store.io.LongMap;

/**
 * Tells apart the rows of a list that differ only in what their records hide, such as {@code ?key=report1} and
 * {@code ?key=report2}. Any other hidden value may change between runs, as a key does when it is renewed.
 *
 * <p>A record has 12 bits of a hash of each value, which are too few to find a secret by. They are not salted, since
 * every further salt would give away more of a key that all rows share.
 */
public final class HiddenValues {
    private static final int DIGEST_BITS = 12;
    private static final long DIGEST_MASK = (1 << DIGEST_BITS) - 1;
    private static final int MOST_DIGESTS = Long.SIZE / DIGEST_BITS;

    /** For each row: its digests, and a hash of how it is shown. */
    private final LongArray rows = new LongArray();
    /** For each way in which rows are shown: the first one's digests, and the bits in which another's differ from those. */
    private final LongMap first = new LongMap();

    private final LongMap varying = new LongMap();

    public void add(long rowNumber, long digests, Row shown) {
        if (digests == 0) {
            return;
        }
        long look = Digests.key(shown.input() + "\0" + String.join("\0", shown.namesAndCells()));
        rows.set(2 * rowNumber, digests);
        rows.set(2 * rowNumber + 1, look);
        if (first.get(look) == 0) {
            first.put(look, digests);
        } else if (first.get(look) != digests) {
            varying.put(look, varying.get(look) | (first.get(look) ^ digests));
        }
    }

    /** Whether a record with those digests differs from the row in a value that tells the row from another. */
    public boolean contradict(long rowNumber, long recorded) {
        long digests = rows.get(2 * rowNumber);
        long telling = digests == 0 ? 0 : varying.get(rows.get(2 * rowNumber + 1));
        for (int i = 0; i < MOST_DIGESTS; i++) {
            long mask = DIGEST_MASK << (i * DIGEST_BITS);
            boolean known = (recorded & mask) != 0;
            if (known && (telling & mask) != 0 && (recorded & mask) != (digests & mask)) {
                return true;
            }
        }
        return false;
    }

    /** The digests side by side. Each value that is hidden already takes the next of those {@code recorded}. */
    static long digestsOf(List<String> values, long recorded) {
        long digests = 0;
        long unused = recorded;
        for (int i = 0; i < Math.min(values.size(), MOST_DIGESTS); i++) {
            String value = i < MOST_DIGESTS - 1 ? values.get(i) : String.join("&", values.subList(i, values.size()));
            boolean hidden = value.contains(Hiding.HIDDEN);
            digests |= (hidden ? unused & DIGEST_MASK : digestOf(value)) << (i * DIGEST_BITS);
            unused >>>= hidden ? DIGEST_BITS : 0;
        }
        return digests;
    }

    private static long digestOf(String value) {
        int hash =
                ByteBuffer.wrap(Digests.sha256().digest(value.getBytes(UTF_8))).getInt();
        return 1 + Math.floorMod(hash, DIGEST_MASK);
    }
}

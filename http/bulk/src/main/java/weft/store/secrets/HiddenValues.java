package weft.store.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import weft.lists.Row;
import weft.store.io.Digests;

/**
 * Tells apart the rows of a list that differ only in what their records hide, such as {@code ?key=report1} and
 * {@code ?key=report2}. Any other hidden value may change between runs, as a key does when it is renewed.
 *
 * <p>A record has 12 bits of a hash of each value, which are too few to find a secret by. They are not salted, since
 * every further salt would give away more of a key that all rows share.
 */
public final class HiddenValues {
    private static final Pattern USER_INFO = Pattern.compile("(?<=//)[^/?#]+(?=@)");
    private static final int DIGEST_BITS = 12;
    private static final long DIGEST_MASK = (1 << DIGEST_BITS) - 1;
    private static final int MOST_DIGESTS = Long.SIZE / DIGEST_BITS;

    /** Takes a list's rows, in order. It keeps only those that hide something. */
    public static final class Builder {
        private final IntStream.Builder numbers = IntStream.builder();
        private final LongStream.Builder looks = LongStream.builder();
        private final LongStream.Builder digests = LongStream.builder();

        /** Its {@code look} is a hash of the row as it is shown. */
        public void add(Row row, long look) {
            long digest = digestsOf(row.input());
            if (digest != 0) {
                numbers.add((int) row.number());
                looks.add(look);
                digests.add(digest);
            }
        }

        public HiddenValues build() {
            return new HiddenValues(
                    numbers.build().toArray(),
                    looks.build().toArray(),
                    digests.build().toArray());
        }
    }

    private final int[] numbers;
    private final long[] digests;

    /** For each row, the bits in which the digests of the rows that look like it differ. */
    private final long[] varying;

    private HiddenValues(int[] numbers, long[] looks, long[] digests) {
        this.numbers = numbers;
        this.digests = digests;
        long[] sorted = looks.clone();
        Arrays.sort(sorted);
        // A search for equal values ends at the same index, which so stands for their group.
        int[] groups = Arrays.stream(looks)
                .mapToInt(look -> Arrays.binarySearch(sorted, look))
                .toArray();
        long[] first = new long[looks.length];
        long[] differences = new long[looks.length];
        for (int i = 0; i < groups.length; i++) {
            int group = groups[i];
            if (first[group] == 0) {
                first[group] = digests[i];
            }
            differences[group] |= first[group] ^ digests[i];
        }
        this.varying =
                Arrays.stream(groups).mapToLong(group -> differences[group]).toArray();
    }

    /** The digests side by side, or 0 if the URL hides nothing. A value that is hidden already has the digest 0. */
    public static long digestsOf(String input) {
        if (input.indexOf('@') < 0 && input.indexOf('=') < 0 && input.indexOf('%') < 0) {
            return 0;
        }
        List<String> values = new ArrayList<>();
        USER_INFO.matcher(input).results().forEach(userInfo -> values.add(userInfo.group()));
        values.addAll(QueryKeys.valuesInUrl(input));
        long digests = 0;
        for (int i = 0; i < Math.min(values.size(), MOST_DIGESTS); i++) {
            String value = i < MOST_DIGESTS - 1 ? values.get(i) : String.join("&", values.subList(i, values.size()));
            digests |= digestOf(value) << (i * DIGEST_BITS);
        }
        return digests;
    }

    /** Whether a record with those digests differs from the row in a value that tells the row from another. */
    public boolean contradict(long rowNumber, long recorded) {
        int index = Arrays.binarySearch(numbers, (int) rowNumber);
        for (int i = 0; index >= 0 && i < MOST_DIGESTS; i++) {
            long mask = DIGEST_MASK << (i * DIGEST_BITS);
            boolean known = (recorded & mask) != 0;
            if (known && (varying[index] & mask) != 0 && (recorded & mask) != (digests[index] & mask)) {
                return true;
            }
        }
        return false;
    }

    private static long digestOf(String value) {
        if (value.contains(Hiding.HIDDEN)) {
            return 0;
        }
        int hash =
                ByteBuffer.wrap(Digests.sha256().digest(value.getBytes(UTF_8))).getInt();
        return 1 + Math.floorMod(hash, DIGEST_MASK);
    }
}

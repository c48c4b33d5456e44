package weft.crawl.db;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weft.crawl.db.LinkInserter.Sighting;
import weft.crawl.read.Link;
import weft.crawl.read.UrlKey;

/**
 * How the links came up that the database is known to have. It forgets some when it is crowded, which only costs a statement. A map
 * of objects would be most of the collector's work.
 */
final class Sightings {
    /** A key's two halves, and its sighting. */
    private static final int LONGS_PER_ENTRY = 3;
    /** A key may be in any of so many places, the newest first. */
    private static final int WAYS = 4;

    private static final int LONGS_PER_SET = WAYS * LONGS_PER_ENTRY;
    private static final long PRESENT = 1;
    private static final long VOUCHED = 2;
    private static final long PUBLIC_ONLY = 4;
    private static final long FOLLOWED = 8;

    private final int sets;
    private final long[] entries;

    Sightings(int capacity) {
        this.sets = capacity / WAYS;
        this.entries = new long[sets * LONGS_PER_SET];
    }

    @Nullable
    Sighting get(UrlKey key) {
        int index = indexOf(key);
        return index < 0 ? null : unpack(entries[index + 2]);
    }

    void put(UrlKey key, Sighting sighting) {
        int index = indexOf(key);
        if (index < 0) {
            index = setOf(key);
            System.arraycopy(entries, index, entries, index + LONGS_PER_ENTRY, LONGS_PER_SET - LONGS_PER_ENTRY);
        }
        entries[index] = key.high();
        entries[index + 1] = key.low();
        entries[index + 2] = pack(sighting);
    }

    void clear() {
        Arrays.fill(entries, 0);
    }

    private int indexOf(UrlKey key) {
        int set = setOf(key);
        for (int index = set; index < set + LONGS_PER_SET; index += LONGS_PER_ENTRY) {
            if (entries[index] == key.high() && entries[index + 1] == key.low() && entries[index + 2] != 0) {
                return index;
            }
        }
        return -1;
    }

    private int setOf(UrlKey key) {
        return Math.floorMod((int) key.low(), sets) * LONGS_PER_SET;
    }

    private static long pack(Sighting sighting) {
        return (long) sighting.depth() << 32
                | (long) sighting.kind().rank() << 8
                | PRESENT
                | (sighting.vouched() ? VOUCHED : 0)
                | (sighting.publicOnly() ? PUBLIC_ONLY : 0)
                | (sighting.followed() ? FOLLOWED : 0);
    }

    private static Sighting unpack(long bits) {
        return new Sighting(
                Link.Kind.ofRank((int) bits >> 8),
                (bits & VOUCHED) != 0,
                (int) (bits >> 32),
                (bits & PUBLIC_ONLY) != 0,
                (bits & FOLLOWED) != 0);
    }
}

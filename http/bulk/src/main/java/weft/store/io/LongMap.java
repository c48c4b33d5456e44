package weft.store.io;

/** A hash table on a {@link LongArray}, for keys that are hashes already. Zero stands for no value. Not thread-safe. */
public final class LongMap {
    /** A key and its value for each slot. */
    private LongArray pairs = new LongArray();

    private long slots = 32;
    private long size;

    public long get(long key) {
        return pairs.get(2 * slotOf(key) + 1);
    }

    /** Returns the value before. The new one must not be zero. */
    public long put(long key, long value) {
        long slot = slotOf(key);
        long before = pairs.get(2 * slot + 1);
        pairs.set(2 * slot + 1, value);
        pairs.set(2 * slot, key);
        if (before == 0 && ++size > slots / 4 * 3) {
            grow();
        }
        return before;
    }

    private long slotOf(long key) {
        long slot = key & (slots - 1);
        while (pairs.get(2 * slot + 1) != 0 && pairs.get(2 * slot) != key) {
            slot = (slot + 1) & (slots - 1);
        }
        return slot;
    }

    private void grow() {
        LongArray old = pairs;
        long oldSlots = slots;
        pairs = new LongArray();
        slots *= 2;
        size = 0;
        pairs.set(2 * slots - 1, 0);
        for (long slot = 0; slot < oldSlots; slot++) {
            if (old.get(2 * slot + 1) != 0) {
                put(old.get(2 * slot), old.get(2 * slot + 1));
            }
        }
    }
}

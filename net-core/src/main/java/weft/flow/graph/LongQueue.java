package weft.flow.graph;

/** A first-in, first-out queue that boxes nothing. */
final class LongQueue {
    private long[] ring = new long[16];
    private int head;
    private int tail;

    boolean isEmpty() {
        return head == tail;
    }

    void add(long value) {
        if (tail - head == ring.length) {
            grow();
        }
        long[] slots = ring;
        slots[tail++ & (slots.length - 1)] = value;
    }

    long remove() {
        return ring[head++ & (ring.length - 1)];
    }

    private void grow() {
        long[] larger = new long[2 * ring.length];
        for (int i = head; i != tail; i++) {
            larger[i & (larger.length - 1)] = ring[i & (ring.length - 1)];
        }
        ring = larger;
    }
}

package weft.examples.tubes;

/** Jobs and tubes may take half the heap. Past that a client is refused, and the server goes on. */
final class Budget {
    private long left = Runtime.getRuntime().maxMemory() / 2;

    void take(long bytes) throws Refusal {
        if (bytes > left) {
            throw new Refusal("OUT_OF_MEMORY");
        }
        left -= bytes;
    }

    void giveBack(long bytes) {
        left += bytes;
    }
}

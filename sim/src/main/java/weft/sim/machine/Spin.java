package weft.sim.machine;

/** Finds a strand that spins: one that passes the same few switch points again and again, and never waits. */
final class Spin {
    private static final int MOST_SITES = 8;
    private static final int PASSES_PER_TURN = 100;

    private final int[] sites = new int[MOST_SITES];
    private final long passesBeforeProof;
    private int oldest;
    private long passes;

    /** A tasklet may count on not being switched, so it takes longer to convict. */
    Spin(boolean isTasklet) {
        this.passesBeforeProof = isTasklet ? 10_000_000 : 100_000;
    }

    /** Returns whether the strand should give way now. */
    boolean pass(int site) {
        for (int known : sites) {
            if (known == site) {
                return ++passes > passesBeforeProof && passes % PASSES_PER_TURN == 0;
            }
        }
        sites[oldest] = site;
        oldest = (oldest + 1) % MOST_SITES;
        passes = 0;
        return false;
    }

    void waited() {
        passes = 0;
    }
}

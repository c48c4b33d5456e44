package weft.sim.machine;

import java.util.Set;

/** Finds a strand that spins: one that reads the clock, or passes the same few switch points, again and again in one turn. */
final class Spin {
    /** It looks at one switch point in so many, and a proven spin gives way that often. A prime, so that it sees all of a loop. */
    static final int ROUND = 101;

    private static final int MOST_SITES = 64;
    private static final int POINTS_BEFORE_LOOKING = 10_000;
    private static final int READINGS_BEFORE_PROOF = 10_000;

    private final Set<Integer> provenSites;
    private final long looksBeforeProof;
    private int[] sites = {};
    private int oldest;
    private long looks;
    private long readings;
    private boolean gaveWay;

    /** A tasklet may count on not being switched, so it takes longer to convict. A run convicts each loop once. */
    Spin(boolean isTasklet, Set<Integer> provenSites) {
        this.provenSites = provenSites;
        this.looksBeforeProof = (isTasklet ? 10_000_000 : 100_000) / ROUND;
    }

    /** How many switch points of its next turn need no look. */
    int pointsToIgnore() {
        return looks > 0 ? ROUND : POINTS_BEFORE_LOOKING;
    }

    /** Returns whether the strand should give way now. */
    boolean look(int site) {
        if (!Site.isOnSharedState(site) || !isKnown(site)) {
            return false;
        }
        if (++looks > looksBeforeProof) {
            provenSites.add(site);
        }
        return giveWayIf(provenSites.contains(site));
    }

    /** Likewise. */
    boolean readClock() {
        return giveWayIf(++readings > READINGS_BEFORE_PROOF && readings % ROUND == 0);
    }

    /** A turn that ends by itself was no spin. */
    void endTurn() {
        if (!gaveWay) {
            looks = 0;
            readings = 0;
        }
        gaveWay = false;
    }

    private boolean giveWayIf(boolean due) {
        gaveWay |= due;
        return due;
    }

    private boolean isKnown(int site) {
        for (int known : sites) {
            if (known == site) {
                return true;
            }
        }
        sites = sites.length == 0 ? new int[MOST_SITES] : sites;
        sites[oldest] = site;
        oldest = (oldest + 1) % MOST_SITES;
        looks = 0;
        return false;
    }
}

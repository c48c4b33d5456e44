package weft.crawl.db;

import java.time.Duration;
import java.time.Instant;

/** The crawlers that share a database, and so share each host's patience. */
public interface Peers {
    /** For a crawler that has none. */
    Peers NONE = new Peers() {
        @Override
        public long self() {
            return 0;
        }

        @Override
        public Grant settle(String host, Demand demand) {
            return new Grant(demand.turnsDue(0, 0, demand.rest()), demand.rest(), demand.deferredUntil());
        }
    };

    /**
     * All that one crawler has and wants of a host. It holds no differences, so it can be reported twice.
     *
     * @param limit the requests in flight that all crawlers together may have
     * @param spaced whether there is a delay between requests, so that one must be sent before the next gets its turn
     * @param sending whether a spaced request has its turn, and has yet to be sent
     * @param rest how long, from now, the host is to be left alone
     * @param deferredUntil see {@link Deferrals}. It is in the past if the host is not deferred
     */
    record Demand(
            int held, int wanted, int limit, boolean spaced, boolean sending, Duration rest, Instant deferredUntil) {
        /** The turns due, given those that others hold, and those that others asked for earlier. */
        int turnsDue(int heldByOthers, int wantedEarlier, Duration restLeft) {
            int free = Math.clamp(limit - held - heldByOthers - wantedEarlier, 0, wanted);
            boolean mustWait = sending || restLeft.isPositive() || (spaced && wantedEarlier > 0);
            if (mustWait) {
                return 0;
            }
            return spaced ? Math.min(free, 1) : free;
        }
    }

    /** While some rest is left, its end is when to ask again. Otherwise, there will be word of any change. */
    record Grant(int turns, Duration restLeft, Instant deferredUntil) {}

    /** Whose name this crawler's tasks are in. */
    long self();

    /** The turns that it grants count as held, until the next call says otherwise. */
    Grant settle(String host, Demand demand);
}

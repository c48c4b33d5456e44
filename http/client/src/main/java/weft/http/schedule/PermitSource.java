package weft.http.schedule;

import java.time.Duration;
import java.time.Instant;

/** Shares each host among several processes. Without one, a {@link HostScheduler} is its own source. */
public interface PermitSource {
    /**
     * All that one process has and wants of a host. It holds no differences, so it can be reported twice.
     *
     * @param limit the requests in flight that all processes together may have
     * @param spaced whether there is a delay between requests, so that one must be sent before the next gets its permit
     * @param sending whether a spaced request has its permit, and has yet to be sent
     * @param rest how long, from now, the host is to be left alone
     * @param deferredUntil in the past, unless the host has asked for a long pause
     */
    record Demand(
            int held, int wanted, int limit, boolean spaced, boolean sending, Duration rest, Instant deferredUntil) {
        /** The permits due, given those that others hold, and those that others asked for earlier. */
        public int permitsDue(int heldByOthers, int wantedEarlier, Duration restLeft) {
            int free = Math.clamp(limit - held - heldByOthers - wantedEarlier, 0, wanted);
            boolean mustWait = sending || restLeft.isPositive() || (spaced && wantedEarlier > 0);
            if (mustWait) {
                return 0;
            }
            return spaced ? Math.min(free, 1) : free;
        }
    }

    /** While some rest is left, its end is when to ask again. Otherwise, there will be word of any change. */
    record Grant(int permits, Duration restLeft, Instant deferredUntil) {}

    /** Blocks. The permits that it grants count as held, until the next call says otherwise. */
    Grant settle(String host, Demand demand);
}

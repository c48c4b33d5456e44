package weft.http.call;

import java.time.Duration;
import weft.http.call.RealRequest.Option;

/**
 * Which time-outs hold for a request. The defaults suit a page or a file, and give way where a caller has shown that it
 * expects to wait.
 *
 * @param usual those that the user has set, and the defaults for the rest
 * @param chosen those that the user has set, and no limit for the rest
 */
public record TimeoutPolicy(Timeouts usual, Timeouts chosen) {
    /** Servers send a comment every minute or so. Without some limit, a dead connection would never be noticed. */
    private static final Duration IDLE_BETWEEN_EVENTS = Duration.ofMinutes(5);

    /** A request that has a time-out of its own gives the server all of that to think. */
    public Timeouts untilHead(RealRequest request) {
        boolean patient = request.has(Option.VERBATIM) || request.options().timeout() != null;
        return overriddenBy(request.options(), patient ? chosen : usual);
    }

    public Timeouts forBody(RealRequest request, boolean eventStream) {
        if (request.has(Option.VERBATIM)) {
            return overriddenBy(request.options(), chosen);
        }
        return overriddenBy(request.options(), eventStream ? forEvents() : usual);
    }

    private Timeouts forEvents() {
        return chosen.idle().equals(Timeouts.NEVER) ? chosen.withIdle(IDLE_BETWEEN_EVENTS) : chosen;
    }

    private Timeouts overriddenBy(RequestOptions options, Timeouts base) {
        Timeouts result = options.idleTimeout() == null ? base : chosen.withIdle(options.idleTimeout());
        return options.connectTimeout() == null ? result : result.withConnect(options.connectTimeout());
    }
}

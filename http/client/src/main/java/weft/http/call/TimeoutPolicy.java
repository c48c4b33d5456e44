package weft.http.call;

import java.time.Duration;

/**
 * Which time-outs hold for a request. The defaults suit a page or a file, and give way where a caller has shown that it
 * expects to wait.
 *
 * @param usual those that the user has set, and the defaults for the rest
 * @param chosen those that the user has set, and no limit for the rest but connecting
 * @param events for the body of an event stream
 * @param chosenConnect no limit, unless the user has set one
 */
public record TimeoutPolicy(Timeouts usual, Timeouts chosen, Timeouts events, Duration chosenConnect) {
    public TimeoutPolicy withoutDefaults() {
        Timeouts only = chosen.withConnect(chosenConnect);
        return new TimeoutPolicy(only, only, only, chosenConnect);
    }

    /** A request that has a time-out of its own gives the server all of that to think. */
    public Timeouts untilHead(RealRequest request) {
        return overriddenBy(request, request.get(Option.TIMEOUT) != null ? chosen : usual);
    }

    public Timeouts forBody(RealRequest request, boolean eventStream) {

        return overriddenBy(request, eventStream ? events : usual);
    }

    private Timeouts overriddenBy(RealRequest request, Timeouts base) {
        Duration idle = request.get(Option.IDLE_TIMEOUT);
        Duration connect = request.get(Option.CONNECT_TIMEOUT);
        Timeouts result = idle == null ? base : chosen.withIdle(idle);
        return connect == null ? result : result.withConnect(connect);
    }
}

package weft.http.call;

/**
 * Which time-outs hold for a request. The defaults suit a page or a file, and give way where a caller has shown that it
 * expects to wait.
 *
 * @param usual those that the user has set, and the defaults for the rest
 * @param chosen those that the user has set, and no limit for the rest
 * @param events for the body of an event stream
 */
public record TimeoutPolicy(Timeouts usual, Timeouts chosen, Timeouts events) {
    public TimeoutPolicy withoutDefaults() {
        return new TimeoutPolicy(chosen, chosen, chosen);
    }

    /** A request that has a time-out of its own gives the server all of that to think. */
    public Timeouts untilHead(RealRequest request) {
        return overriddenBy(request.options(), request.options().timeout() != null ? chosen : usual);
    }

    public Timeouts forBody(RealRequest request, boolean eventStream) {

        return overriddenBy(request.options(), eventStream ? events : usual);
    }

    private Timeouts overriddenBy(RequestOptions options, Timeouts base) {
        Timeouts result = options.idleTimeout() == null ? base : chosen.withIdle(options.idleTimeout());
        return options.connectTimeout() == null ? result : result.withConnect(options.connectTimeout());
    }
}

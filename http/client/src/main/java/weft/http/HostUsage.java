package weft.http;

/**
 * What a fetcher has at one host, over all its ports. See {@link Fetcher#usage}.
 *
 * @param connections those that are open, idle ones too
 * @param inFlight requests that hold a slot, or that need none and have not ended
 * @param queued requests that wait for a slot, or for the end of a pause. Items that a list has yet to begin are not among them
 */
public record HostUsage(int connections, int inFlight, int queued) {
    public static final HostUsage NONE = new HostUsage(0, 0, 0);

    public HostUsage plus(HostUsage other) {
        return new HostUsage(connections + other.connections, inFlight + other.inFlight, queued + other.queued);
    }
}

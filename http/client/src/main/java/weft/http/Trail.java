package weft.http;

import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.http.call.PhaseClock.Phase;
import weft.http.call.TrailRecorder;

/**
 * How a fetch went, whether it ended in a response or an error. No URL here holds a password or a fragment.
 *
 * @param url the last URL asked for, or null if the first was invalid
 * @param redirects the URLs that redirected on the way to it, in the last attempt
 * @param attempts one more than the number of retries, or zero if nothing could be tried
 * @param started when the first request got its turn
 * @param elapsed the time since then
 * @param protocol "HTTP/1.1" or "HTTP/2"; or null if the last request got no connection
 * @param address the server's, on that connection; null behind a proxy
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public record Trail(
        @Nullable String url,
        List<String> redirects,
        int attempts,
        Instant started,
        Duration elapsed,
        Phases phases,
        @Nullable String protocol,
        @Nullable InetAddress address) {
    /**
     * Where the time went, added up over all redirects and attempts. On a kept-alive connection, three of these are zero.
     *
     * @param queue waiting for a slot, and pauses before retries
     * @param connect with a proxy's tunnel
     * @param firstByte from sending the request, its body included, to the head of the response
     * @param body from then until the body was read, or until now
     */
    public record Phases(
            Duration queue, Duration dns, Duration connect, Duration tls, Duration firstByte, Duration body) {}

    static Trail of(TrailRecorder recorder) {
        long until = recorder.latest();
        Phases phases = new Phases(
                recorder.timeIn(Phase.QUEUE, until),
                recorder.timeIn(Phase.DNS, until),
                recorder.timeIn(Phase.CONNECT, until),
                recorder.timeIn(Phase.TLS, until),
                recorder.timeIn(Phase.FIRST_BYTE, until),
                recorder.timeIn(Phase.BODY, until));
        return new Trail(
                Objects.toString(recorder.url(), null),
                recorder.redirects(),
                recorder.attempts(),
                recorder.started(),
                recorder.elapsed(until),
                phases,
                recorder.protocol(),
                recorder.address());
    }
}

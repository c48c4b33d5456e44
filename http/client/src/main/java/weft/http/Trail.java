package weft.http;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.http.call.TrailRecorder;

/**
 * How a fetch went, whether it ended in a response or an error. No URL here holds a password or a fragment.
 *
 * @param url the last URL asked for, or null if the first was invalid
 * @param redirects the URLs that redirected on the way to it, in the last attempt
 * @param attempts one more than the number of retries, or zero if nothing could be tried
 * @param started when the first request got its turn
 * @param elapsed the time since then
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public record Trail(@Nullable String url, List<String> redirects, int attempts, Instant started, Duration elapsed) {
    static Trail of(TrailRecorder recorder) {
        return new Trail(
                Objects.toString(recorder.url(), null),
                recorder.redirects(),
                recorder.attempts(),
                recorder.started(),
                recorder.elapsed());
    }
}

package weft.http.call;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import java.time.Duration;
import org.eclipse.jetty.http.HttpDateTime;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import weft.hub.Hub;

/** Reads how long a server asks to be left alone. */
public final class RetryAfter {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    /** One wrong header must not shut a host out for the life of an application. */
    private static final Duration LONGEST = Duration.ofDays(1);

    private RetryAfter() {}

    /** Such a pause is not waited for: the host's requests fail at once instead. */
    public static boolean isLong(Duration pause) {
        return pause.compareTo(LONGEST_WAIT) > 0;
    }

    static Duration in(HttpFields headers) {
        String value = headers.get(HttpHeader.RETRY_AFTER);
        if (value == null) {
            return Duration.ZERO;
        }
        Duration asked = value.matches("\\d+(\\.\\d*)?")
                ? ofSeconds((long) Math.ceil(Double.parseDouble(value)))
                : until(value, headers);
        return asked.compareTo(LONGEST) > 0 ? LONGEST : asked;
    }

    /** A date is by the server's clock, which may differ from ours by more than the pause. */
    private static Duration until(String date, HttpFields headers) {
        String serverDate = headers.get(HttpHeader.DATE);
        long serverNow = serverDate == null ? -1 : HttpDateTime.parseToEpoch(serverDate);
        long now = serverNow < 0 ? Hub.currentEnvironment().currentTimeMillis() : serverNow;
        return ofMillis(Math.max(0, HttpDateTime.parseToEpoch(date) - now));
    }
}

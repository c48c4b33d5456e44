package weft.http.call;

import java.net.InetAddress;
import java.util.function.Consumer;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;
import weft.http.call.PhaseClock.Phase;
import weft.http.url.Url;

/** One fetch, for Java Flight Recorder. */
@Name("weft.Fetch")
@Label("Fetch")
@Category({"Weft", "HTTP"})
@StackTrace(false)
@SuppressWarnings({"UnusedVariable", "FieldCanBeLocal"}) // The recorder reads the fields.
final class FetchEvent extends Event {
    @Label("Method")
    private String method = "";

    @Label("URL")
    @Description("The last one asked for, without its query, which may hold a key")
    private @Nullable String url;

    @Label("Status")
    @Description("Zero if no response came")
    private int status;

    @Label("Error")
    private @Nullable String error;

    @Label("Attempts")
    private int attempts;

    @Label("Redirects")
    private int redirects;

    @Label("Protocol")
    private @Nullable String protocol;

    @Label("Address")
    private @Nullable String address;

    @Label("Queue")
    @Timespan
    private long queue;

    @Label("DNS")
    @Timespan
    private long dns;

    @Label("Connect")
    @Timespan
    private long connect;

    @Label("TLS")
    @Timespan
    private long tls;

    @Label("First Byte")
    @Timespan
    private long firstByte;

    @Label("Body")
    @Timespan
    private long body;

    /** Returns what to do when the fetch has ended, or null if no recording wants it. */
    static @Nullable Consumer<TrailRecorder> beginFor(String method) {
        FetchEvent event = new FetchEvent();
        if (!event.isEnabled()) {
            return null;
        }
        event.method = method;
        event.begin();
        return event::finish;
    }

    private void finish(TrailRecorder trail) {
        Url last = trail.url();
        InetAddress peer = trail.address();
        url = last == null ? null : last.origin() + last.path();
        status = trail.status();
        error = trail.error();
        attempts = trail.attempts();
        redirects = trail.redirects().size();
        protocol = trail.protocol();
        address = peer == null ? null : peer.getHostAddress();
        long until = trail.latest();
        queue = trail.timeIn(Phase.QUEUE, until).toNanos();
        dns = trail.timeIn(Phase.DNS, until).toNanos();
        connect = trail.timeIn(Phase.CONNECT, until).toNanos();
        tls = trail.timeIn(Phase.TLS, until).toNanos();
        firstByte = trail.timeIn(Phase.FIRST_BYTE, until).toNanos();
        body = trail.timeIn(Phase.BODY, until).toNanos();
        commit();
    }
}

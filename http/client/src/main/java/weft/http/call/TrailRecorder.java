package weft.http.call;

import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;
import weft.env.Environment;
import weft.http.call.PhaseClock.Phase;
import weft.http.url.Url;
import weft.hub.Hub;

/** Notes where a fetch has been, and when. */
public final class TrailRecorder {
    /** A runtime that was cut down with jlink may lack it. */
    private static final boolean HAS_JFR =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private final Environment clock = Hub.currentEnvironment();
    private final PhaseClock phases = new PhaseClock();
    private @Nullable Consumer<TrailRecorder> onEnd;
    private @Nullable String protocol;
    private @Nullable InetAddress address;
    private int status;
    private @Nullable String error;
    private @Nullable Url url;
    private List<String> redirects = List.of();
    private boolean secretsWithheld;
    private int attempts;
    private boolean started;
    private long startedMillis;
    private long startedNanos;
    private boolean ended;
    private long endedNanos;

    /** For a fetch that begins now. An event class is slow to load, so that waits until the JVM has a recorder. */
    public static TrailRecorder forFetch(String method) {
        TrailRecorder trail = new TrailRecorder();
        trail.onEnd = HAS_JFR && FlightRecorder.isInitialized() ? FetchEvent.beginFor(method) : null;
        return trail;
    }

    public void beginAttempt(Url first) {
        moved(first);
        status = 0;
        redirects = List.of();
        secretsWithheld = false;
        attempts++;
    }

    /** The time counts from when the first request has its turn. */
    public void start() {
        if (!started) {
            started = true;
            startedMillis = clock.currentTimeMillis();
            startedNanos = clock.nanoTime();
        }
    }

    /** One more try at the same URL, for the rest of its body. */
    public void beginResumption() {
        attempts++;
    }

    public void enter(Phase phase) {
        if (!ended) {
            phases.enter(phase, clock.nanoTime());
        }
    }

    /** The request is about to go out on a connection. */
    public void connected(boolean http2, @Nullable InetAddress peer) {
        protocol = http2 ? "HTTP/2" : "HTTP/1.1";
        address = peer;
        enter(Phase.FIRST_BYTE);
    }

    public void answered(int finalStatus) {
        status = finalStatus;
    }

    public void fail(String code) {
        error = code;
        end();
    }

    /** Only the first call counts. */
    public void end() {
        if (ended) {
            return;
        }
        start();
        ended = true;
        endedNanos = clock.nanoTime();
        phases.enter(null, endedNanos);
        if (onEnd != null) {
            onEnd.accept(this);
        }
    }

    void moved(Url target) {
        url = target;
        protocol = null;
        address = null;
    }

    void redirected(Url target) {
        if (redirects.isEmpty()) {
            redirects = new ArrayList<>();
        }
        redirects.add(String.valueOf(url));
        moved(target);
    }

    public void setSecretsWithheld(boolean withheld) {
        secretsWithheld = withheld;
    }

    TrailRecorder forkedAt(Url target) {
        start();
        TrailRecorder fork = new TrailRecorder();
        fork.follow(this);
        fork.moved(target);
        return fork;
    }

    /** Takes over where another has been. */
    public void follow(TrailRecorder other) {
        url = other.url;
        redirects = other.redirects.isEmpty() ? List.of() : new ArrayList<>(other.redirects);
        secretsWithheld = other.secretsWithheld;
        protocol = other.protocol;
        address = other.address;
        phases.copy(other.phases);
    }

    public @Nullable Url url() {
        return url;
    }

    public List<String> redirects() {
        return List.copyOf(redirects);
    }

    public boolean cameByHttps() {
        return redirects.stream().anyMatch(redirect -> redirect.startsWith("https:"));
    }

    /** Whether the last request went without secrets that the first one had. */
    public boolean secretsWithheld() {
        return secretsWithheld;
    }

    public int attempts() {
        return attempts;
    }

    public Instant started() {
        start();
        return Instant.ofEpochMilli(startedMillis);
    }

    /** The moment that times are counted up to: the fetch's end, or else now. A fetch that has had no turn starts at this. */
    public long latest() {
        start();
        return ended ? endedNanos : clock.nanoTime();
    }

    public Duration elapsed(long until) {
        return Duration.ofNanos(until - startedNanos);
    }

    public Duration timeIn(Phase phase, long until) {
        return Duration.ofNanos(phases.nanosIn(phase, until));
    }

    public @Nullable String protocol() {
        return protocol;
    }

    public @Nullable InetAddress address() {
        return address;
    }

    int status() {
        return status;
    }

    @Nullable
    String error() {
        return error;
    }
}

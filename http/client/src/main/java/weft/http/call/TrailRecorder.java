package weft.http.call;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.env.Environment;
import weft.http.url.Url;
import weft.hub.Hub;

/** Notes where a fetch has been, and when. */
public final class TrailRecorder {
    private final Environment clock = Hub.currentEnvironment();
    private @Nullable Url url;
    private List<String> redirects = List.of();
    private boolean secretsWithheld;
    private int attempts;
    private boolean started;
    private long startedMillis;
    private long startedNanos;
    private boolean ended;
    private long endedNanos;

    public void beginAttempt(Url first) {
        url = first;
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

    public void end() {
        start();
        ended = true;
        endedNanos = clock.nanoTime();
    }

    void moved(Url target) {
        url = target;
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

    public Duration elapsed() {
        start();
        return Duration.ofNanos((ended ? endedNanos : clock.nanoTime()) - startedNanos);
    }
}

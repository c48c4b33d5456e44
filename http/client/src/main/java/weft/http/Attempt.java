package weft.http;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What lasts for one try at a fetch, through all of its redirects. */
final class Attempt {
    private final TimeBudget time;
    private final @Nullable Attempt forkOf;
    private final List<Runnable> onSent = new ArrayList<>(0);
    private @Nullable CookieJar cookies;

    Attempt(TimeBudget time) {
        this(time, null);
    }

    private Attempt(TimeBudget time, @Nullable Attempt forkOf) {
        this.time = time;
        this.forkOf = forkOf;
    }

    TimeBudget time() {
        return time;
    }

    /** Those that its redirects have set, if any have. */
    @Nullable
    CookieJar cookies() {
        return forkOf != null ? forkOf.cookies() : cookies;
    }

    CookieJar openCookies() {
        if (forkOf != null) {
            return forkOf.openCookies();
        }
        cookies = cookies != null ? cookies : new CookieJar();
        return cookies;
    }

    void whenSent(Runnable action) {
        onSent.add(action);
    }

    /** Its present request has been written. */
    void sent() {
        onSent.forEach(Runnable::run);
        onSent.clear();
        if (forkOf != null) {
            forkOf.sent();
        }
    }

    Attempt forked() {
        return new Attempt(time.copy(), this);
    }
}

package weft.http.call;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.http.cookie.CookieJar;

/** What lasts for one try at a fetch, through all of its redirects. */
public final class Attempt {
    private final TimeBudget time;
    private final @Nullable Attempt forkOf;
    private final List<Runnable> onSent = new ArrayList<>(0);
    private final List<Runnable> onAdmitted = new ArrayList<>(0);
    private @Nullable CookieJar cookies;
    private Runnable slotRelease = () -> {};

    public Attempt(TimeBudget time) {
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
    public @Nullable CookieJar cookies() {
        return forkOf != null ? forkOf.cookies() : cookies;
    }

    public CookieJar openCookies() {
        if (forkOf != null) {
            return forkOf.openCookies();
        }
        cookies = cookies != null ? cookies : new CookieJar();
        return cookies;
    }

    public void whenAdmitted(Runnable action) {
        onAdmitted.add(action);
    }

    /** Its present request has got its slot. */
    public void admitted() {
        onAdmitted.forEach(Runnable::run);
        onAdmitted.clear();
        if (forkOf != null) {
            forkOf.admitted();
        }
    }

    public void whenSent(Runnable action) {
        onSent.add(action);
    }

    /** Its present request has been written. */
    public void sent() {
        onSent.forEach(Runnable::run);
        onSent.clear();
        if (forkOf != null) {
            forkOf.sent();
        }
    }

    /** Frees the slot of its present request, before the reply is closed. It may switch. */
    public Runnable slotRelease() {
        return slotRelease;
    }

    public void setSlotRelease(Runnable release) {
        slotRelease = release;
    }

    Attempt forked() {
        return new Attempt(time.copy(), this);
    }
}

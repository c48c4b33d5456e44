package weft.http.call;

import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.http.cookie.CookieJar;
import weft.hub.Outcome;

/** What lasts for one try at a fetch, through all of its redirects. */
public final class Attempt {
    private final TimeBudget time;
    private final @Nullable Attempt forkOf;
    private @Nullable Runnable onSent;
    private @Nullable Runnable onAdmitted;
    private @Nullable CookieJar cookies;
    private Runnable slotRelease = () -> {};
    private @Nullable RealCall firstCall;
    private @Nullable Outcome<List<InetAddress>> lookedUp;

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

    /** The call as it was before any step or redirect. Known only if its request is resumable. */
    public @Nullable RealCall firstCall() {
        return forkOf != null ? forkOf.firstCall() : firstCall;
    }

    public void setFirstCall(RealCall call) {
        firstCall = call;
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

    /** What was found for the host of its present request, before that took a slot. */
    public void setLookedUp(@Nullable Outcome<List<InetAddress>> outcome) {
        lookedUp = outcome;
    }

    public @Nullable Outcome<List<InetAddress>> takeLookedUp() {
        Outcome<List<InetAddress>> outcome = lookedUp;
        lookedUp = null;
        return outcome;
    }

    public void whenAdmitted(Runnable action) {
        onAdmitted = both(onAdmitted, action);
    }

    /** Its present request has got its slot. */
    public void admitted() {
        if (onAdmitted != null) {
            onAdmitted.run();
            onAdmitted = null;
        }
        if (forkOf != null) {
            forkOf.admitted();
        }
    }

    public void whenSent(Runnable action) {
        onSent = both(onSent, action);
    }

    /** Its present request has been written. */
    public void sent() {
        if (onSent != null) {
            onSent.run();
            onSent = null;
        }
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

    private static Runnable both(@Nullable Runnable first, Runnable second) {
        return first == null
                ? second
                : () -> {
                    first.run();
                    second.run();
                };
    }
}

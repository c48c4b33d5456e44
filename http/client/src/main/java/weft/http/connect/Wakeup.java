package weft.http.connect;

import weft.hub.Clause;
import weft.hub.Hub;

/** A fiber's wait for something that any thread may bring about. */
public class Wakeup extends Clause {
    private final Hub hub;
    private final String subject;
    private boolean external = true;

    public Wakeup(Hub hub, String subject) {
        this.hub = hub;
        this.subject = subject;
    }

    /** Says whether anything outside the hub can end the next wait. Between waits only. */
    public final void setExternal(boolean external) {
        this.external = external;
    }

    /** Thread-safe. It ends only a wait that has begun by the time that the hub hears of it. */
    public final void wake() {
        if (hub.isCurrent()) {
            fire();
        } else {
            hub.submit(this::fire);
        }
    }

    @Override
    protected final void link(Hub unused) {}

    @Override
    protected final void unlink() {}

    @Override
    protected final boolean isExternal() {
        return external;
    }

    @Override
    public final String toString() {
        return subject;
    }
}

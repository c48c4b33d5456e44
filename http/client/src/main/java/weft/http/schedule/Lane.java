package weft.http.schedule;

import java.io.IOException;
import weft.Weft;

/** One host's share of a list or a crawl, from which a {@link Dispatcher} takes the work. */
public abstract class Lane {
    /** One item's work. */
    public interface Job {
        /** Does the part that needs the host, and returns the rest. */
        Weft.Action<?> fetch() throws Exception;
    }

    private final String host;

    /** Items that are still fetching; and those among them that have yet to run. */
    int fetching;

    int yetToRun;

    /** Items that wait for a look-up, and will then want a slot. */
    int lookingUp;

    int finished;
    boolean waitsItsTurn;
    boolean rests;

    protected Lane(String host) {
        this.host = host;
    }

    public final String host() {
        return host;
    }

    protected abstract boolean hasItems();

    /** Takes the next item out. May switch. */
    protected abstract Job next() throws IOException;
}

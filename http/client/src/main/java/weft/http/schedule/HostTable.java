package weft.http.schedule;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The hosts that are in use or resting. Memory follows the work in hand, however many hosts a run meets. */
final class HostTable {
    private static final int FIRST_SWEEP_AT = 256;

    private final Duration delay;
    private final Map<String, Host> hosts = new HashMap<>();
    private int sweepAt = FIRST_SWEEP_AT;

    HostTable(Duration delay) {
        this.delay = delay;
    }

    @Nullable
    Host find(String name) {
        Host host = hosts.get(name);
        return host == null || host.isFromAnotherTime() ? null : host;
    }

    /** Hosts that were left to rest are swept away whenever their number has doubled. */
    Host findOrAdd(String name) {
        Host host = find(name);
        if (host == null) {
            if (hosts.size() >= sweepAt) {
                hosts.values().removeIf(Host::canBeForgotten);
                sweepAt = Math.max(FIRST_SWEEP_AT, 2 * hosts.size());
            }
            host = new Host(name, delay);
            hosts.put(name, host);
        }
        return host;
    }

    void forgetIfUnused(Host host) {
        if (host.canBeForgotten()) {
            hosts.remove(host.name, host);
        }
    }

    Collection<Host> all() {
        return hosts.values();
    }
}

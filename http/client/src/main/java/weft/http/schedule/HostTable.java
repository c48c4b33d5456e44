package weft.http.schedule;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weft.http.HostUsage;
import weft.http.url.Url;

/**
 * The hosts that are in use or resting. Memory follows the work in hand, however many hosts a run meets.
 *
 * <p>A list counts all ports of a host in one entry, under its name. Single calls to the port that the entry was made for count there
 * too, so a server has one limit for all its callers. Single calls to each further port get an entry of their own.
 */
final class HostTable {
    private static final int FIRST_SWEEP_AT = 256;

    /** A site's http and https are one server. */
    private static final int STANDARD_PORTS = 0;

    private final Duration delay;
    private final Map<String, Host> hosts = new HashMap<>();
    private int sweepAt = FIRST_SWEEP_AT;

    HostTable(Duration delay) {
        this.delay = delay;
    }

    @Nullable
    Host find(String key) {
        Host host = hosts.get(key);
        return host == null || host.isFromAnotherTime() ? null : host;
    }

    Host findOrAdd(String name) {
        return findOrAdd(name, name, STANDARD_PORTS);
    }

    Host findOrAdd(Url url, boolean separatesPorts) {
        String name = url.host();
        int port = url.port() == 80 || url.port() == 443 ? STANDARD_PORTS : url.port();
        if (!separatesPorts) {
            return findOrAdd(name, name, port);
        }
        String ownKey = name + ":" + port;
        Host further = find(ownKey);
        if (further != null) {
            return further;
        }
        Host first = findOrAdd(name, name, port);
        return first.port == port ? first : findOrAdd(name, ownKey, port);
    }

    /** Hosts that were left to rest are swept away whenever their number has doubled. */
    private Host findOrAdd(String name, String key, int port) {
        Host host = find(key);
        if (host == null) {
            if (hosts.size() >= sweepAt) {
                hosts.values().removeIf(Host::canBeForgotten);
                sweepAt = Math.max(FIRST_SWEEP_AT, 2 * hosts.size());
            }
            host = new Host(name, key, port, delay);
            hosts.put(key, host);
        }
        return host;
    }

    void forgetIfUnused(Host host) {
        if (host.canBeForgotten()) {
            hosts.remove(host.key, host);
        }
    }

    Map<String, HostUsage> usage() {
        Map<String, HostUsage> usage = new HashMap<>();
        for (Host host : hosts.values()) {
            int inFlight = host.inFlight + host.inFlightWithoutSlot;
            if (inFlight > 0 || host.hasQueue()) {
                usage.merge(host.name, new HostUsage(0, inFlight, host.queued()), HostUsage::plus);
            }
        }
        return usage;
    }

    Collection<Host> all() {
        return hosts.values();
    }
}

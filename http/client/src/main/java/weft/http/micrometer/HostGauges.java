package weft.http.micrometer;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import weft.http.HostUsage;

/** One fetcher's gauges. Only its first hosts get a tag of their own, since a list or a crawl may meet millions. */
final class HostGauges {
    static final String HOST_TAG = "client.name";

    private static final String OTHER_HOSTS = "other";
    private static final int MOST_HOSTS = 100;
    private static final String CONNECTIONS = "weft.http.connections";

    /** Keeps two fetchers from choosing one name at once. */
    private static final Object NAMING = new Object();

    private final MeterRegistry registry;
    private final String wantedName;
    private final Set<String> tagged = ConcurrentHashMap.newKeySet();
    private volatile Supplier<Map<String, HostUsage>> usage = Map::of;

    @GuardedBy("this")
    private final List<Gauge> gauges = new ArrayList<>();

    @GuardedBy("this")
    private String name = "";

    @GuardedBy("this")
    private boolean closed;

    HostGauges(MeterRegistry registry, String wantedName) {
        this.registry = registry;
        this.wantedName = wantedName;
    }

    /** A registry ignores a second gauge of the same name and tags, so each fetcher needs a name of its own. */
    synchronized void start(Supplier<Map<String, HostUsage>> source) {
        usage = source;
        synchronized (NAMING) {
            name = wantedName;
            for (int number = 2; isTaken(name); number++) {
                name = wantedName + "-" + number;
            }
            register(OTHER_HOSTS);
        }
    }

    /** Adds the host's gauges, if it is new and there is room. */
    String tagOf(String host) {
        if (!tagged.contains(host) && tagged.size() < MOST_HOSTS) {
            add(host);
        }
        return knownTagOf(host);
    }

    synchronized void close() {
        closed = true;
        gauges.forEach(registry::remove);
    }

    private boolean isTaken(String fetcher) {
        return registry.find(CONNECTIONS).tag("fetcher", fetcher).gauge() != null;
    }

    private String knownTagOf(String host) {
        return tagged.contains(host) ? host : OTHER_HOSTS;
    }

    private synchronized void add(String host) {
        if (!closed && tagged.size() < MOST_HOSTS && tagged.add(host)) {
            register(host);
        }
    }

    @GuardedBy("this")
    private void register(String tag) {
        register(CONNECTIONS, "Open connections, idle ones too", tag, HostUsage::connections);
        register("weft.http.in.flight", "Requests in flight", tag, HostUsage::inFlight);
        register("weft.http.queued", "Requests that wait for a slot", tag, HostUsage::queued);
    }

    @GuardedBy("this")
    private void register(String meter, String description, String tag, ToIntFunction<HostUsage> part) {
        gauges.add(Gauge.builder(meter, () -> part.applyAsInt(usageOf(tag)))
                .description(description)
                .tags("fetcher", name, HOST_TAG, tag)
                .register(registry));
    }

    private HostUsage usageOf(String tag) {
        return usage.get().entrySet().stream()
                .filter(host -> knownTagOf(host.getKey()).equals(tag))
                .map(Map.Entry::getValue)
                .reduce(HostUsage.NONE, HostUsage::plus);
    }
}

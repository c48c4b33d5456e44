package weft.http.schedule;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.Stream;
import weft.Weft;
import weft.hub.Fiber;
import weft.hub.Timers;
import weft.hub.WaitQueue;

/**
 * Reports each host that has changed to a {@link PermitSource}, and passes the permits that come back to the scheduler.
 * That scheduler must be used from this hub alone.
 */
public final class SharedPermits {
    private final HostScheduler scheduler;
    private final SequencedSet<Host> unsettled = new LinkedHashSet<>();

    /** The hosts at which something may have changed elsewhere. A timer adds to it, and so it takes no lock. */
    private final Set<String> news = new HashSet<>();

    private final WaitQueue idle = WaitQueue.internal("a host that has changed");

    public SharedPermits(HostScheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Spawns a daemon. From now on, each of the scheduler's requests needs a permit from that source. */
    public void takeFrom(PermitSource source) {
        scheduler.require(this);
        Weft.spawnDaemon(() -> {
                    while (true) {
                        settleNext(source);
                    }
                })
                .named("host permits");
    }

    /** Another process has changed what it has or wants of that host, or of {@linkplain HostScheduler#ANY_HOST any}. */
    public void recheck(String host) {
        news.add(host);
        idle.wakeOne();
    }

    /** Under the scheduler's lock. */
    void report(Host host) {
        if (unsettled.add(host)) {
            host.pins++;
            idle.wakeOne();
        }
    }

    int unsettled() {
        return unsettled.size();
    }

    private void settleNext(PermitSource source) {
        Fiber fiber = Fiber.current("Shared permits");
        while (unsettled.isEmpty() && news.isEmpty()) {
            fiber.await(idle.place());
        }
        if (!scheduler.withHosts(this::takeInNews)) {
            return;
        }
        Host host = unsettled.removeFirst();
        PermitSource.Demand demand = scheduler.withHosts(_ -> demandOf(host));
        PermitSource.Grant grant = source.settle(host.name, demand);
        if (demand.wanted() > 0 && grant.restLeft().isPositive()) {
            fiber.hub().ioTimers().schedule(Timers.nanos(grant.restLeft()), () -> recheck(host.name));
        }
        scheduler.settled(host, grant);
    }

    /** Returns whether there is a host to settle. */
    private boolean takeInNews(HostTable hosts) {
        Stream<Host> concerned = news.contains(HostScheduler.ANY_HOST)
                ? hosts.all().stream()
                : news.stream().flatMap(name -> Stream.ofNullable(hosts.find(name)));
        concerned.filter(host -> host.inFlight > 0 || host.hasQueue()).forEach(this::report);
        news.clear();
        return !unsettled.isEmpty();
    }

    private PermitSource.Demand demandOf(Host host) {
        host.permits = Math.min(host.permits, host.queued()); // Some may have stopped waiting.
        return new PermitSource.Demand(
                host.inFlight + host.permits,
                host.queued() - host.permits,
                scheduler.limits().perHost(),
                host.isSpaced(),
                host.isSending() || (host.isSpaced() && host.permits > 0),
                host.deferredUntil().isPresent() ? Duration.ZERO : Duration.ofNanos(host.restLeft()),
                host.deferredUntil().orElse(Instant.EPOCH));
    }
}

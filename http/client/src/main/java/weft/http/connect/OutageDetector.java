package weft.http.connect;

import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.WaitQueue;

/**
 * Pauses a bulk fetch during an outage. When many hosts in a row cannot be reached, one
 * tasklet probes, and the others wait with their slots. A host that answered before tells an outage from a run of dead
 * hosts. If the network comes back, the waiting calls have lost no attempt.
 */
public final class OutageDetector {
    public static final int HOSTS_IN_A_ROW = 20;

    private static final int LAST_REACHED_KEPT = 4;

    /** How long to wait for the network. {@code unsure} holds where no host has answered yet, or hosts actively refuse. */
    public record OutagePolicy(Duration sure, Duration unsure, Duration betweenProbes) {
        public static final OutagePolicy DEFAULT =
                new OutagePolicy(Duration.ofMinutes(10), Duration.ofSeconds(30), Duration.ofSeconds(1));
    }

    private final Predicate<Destination> canReach;

    private final OutagePolicy policy;
    private final ArrayDeque<Destination> lastReached = new ArrayDeque<>();
    private final Map<String, Destination> unreached = new HashMap<>();
    private final ArrayDeque<Destination> untried = new ArrayDeque<>();
    private final WaitQueue verdict = WaitQueue.external("the network to come back");
    private int recoveries;
    private long recoveredAt;
    private long probedAt;
    private boolean probing;
    private boolean givenUp;
    private volatile boolean paused;

    public OutageDetector(Predicate<Destination> canReach, OutagePolicy policy) {
        this.canReach = canReach;
        this.policy = policy;
        this.probedAt = Hub.currentEnvironment().nanoTime() - policy.betweenProbes.toNanos();
    }

    /** Thread-safe. */
    public boolean isPaused() {
        return paused;
    }

    void reached(RealCall call) {
        givenUp = false;
        if (!unreached.isEmpty()) {
            unreached.clear();
        }
        Destination latest = lastReached.peekLast();
        if (latest == null || !latest.url().host().equals(call.target().host())) {
            lastReached.add(Destination.of(call));
            if (lastReached.size() > LAST_REACHED_KEPT) {
                lastReached.remove();
            }
        }
    }

    <T> T outlast(RealCall call, ConnectionPool.Opener<T> opener) throws FetchException {
        if (!call.caller().waitsOutOutages()) { // A program that makes single calls expects their time-outs to hold.
            return opener.open();
        }
        while (true) {
            if (probing) {
                untried.add(Destination.of(call));
            }
            awaitVerdict();
            int before = recoveries;
            try {
                return opener.open();
            } catch (FetchException e) {
                if (!e.isNetworkFault()) {
                    throw e;
                }
                UnresolvedName unresolved = e.getCause() instanceof UnresolvedName name ? name : null;
                if (unresolved != null && recoveries > 0 && unresolved.since() - recoveredAt < 0) {
                    continue; // That look-up failed in an outage that is over.
                }
                // The list has watched the resolver by itself, and only a host that has answered could add to that.
                if (!probing && !givenUp && recoveries == before && (unresolved == null || !lastReached.isEmpty())) {
                    unreached.put(call.target().host(), Destination.of(call));
                    if (unreached.size() >= HOSTS_IN_A_ROW || (unresolved != null && deservesProbe(unresolved))) {
                        probe(lastReached.isEmpty() || e.getCause() instanceof ConnectException);
                    }
                }
                awaitVerdict();
                if (recoveries == before) {
                    throw e;
                }
                call.time().restart();
            }
        }
    }

    /** No retry will follow, and a resolver's cache may answer for known names while the link behind it is down. */
    private boolean deservesProbe(UnresolvedName name) {
        return name.reason() != UnresolvedName.Reason.DOES_NOT_EXIST
                && lastReached.size() == LAST_REACHED_KEPT
                && Hub.currentEnvironment().nanoTime() - probedAt >= policy.betweenProbes.toNanos();
    }

    private void awaitVerdict() {
        while (probing) {
            Fiber.current("A fetch").await(verdict.place());
        }
    }

    private void probe(boolean unsure) {
        List<Destination> suspects = List.copyOf(unreached.values());
        long limit = (unsure ? policy.unsure : policy.sure).toNanos();
        long start = Hub.currentEnvironment().nanoTime();
        probing = true;
        try {
            boolean up = anyLastReachedAnswers();
            for (int round = 0; !up && Hub.currentEnvironment().nanoTime() - start < limit; round++) {
                paused = true;
                if (untried.isEmpty()) {
                    Fiber fiber = Fiber.current("A fetch");
                    fiber.await(verdict.place().or(fiber.hub().ioTimers().after(policy.betweenProbes.toNanos())));
                }
                Destination next = Objects.requireNonNullElse(untried.poll(), suspects.get(round % suspects.size()));
                up = anyLastReachedAnswers() || canReach.test(next);
            }
            probedAt = Hub.currentEnvironment().nanoTime();
            if (up && paused) {
                recoveries++;
                recoveredAt = probedAt;
            }
            givenUp = !up;
            unreached.clear();
        } finally {
            untried.clear();
            probing = false;
            paused = false;
            verdict.wakeAll();
        }
    }

    private boolean anyLastReachedAnswers() {
        return List.copyOf(lastReached).reversed().stream().anyMatch(canReach);
    }
}

package weft.http.schedule;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.connect.Lookup;
import weft.http.connect.OutageDetector;
import weft.http.connect.OutageDetector.OutagePolicy;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.WaitQueue;

/**
 * Tells dead names from a resolver that is failing. While some name of a list goes unanswered, it asks again for names that were
 * answered before. If those fail too, the list's look-ups pause until one is answered. A cache may answer those names while all
 * others fail, so before a name is given up, it also waits for the {@link UpstreamWatch}.
 */
final class ResolverWatch {
    private static final int FAILURES_IN_A_ROW = 3;
    /** One that the resolver never ends keeps a thread that single calls need. */
    private static final int MOST_PROBES_UNDER_WAY = 32;

    private static final long BETWEEN_PROBES_NANOS = 250_000_000;

    private final Hub hub;
    private final UpstreamWatch upstream;
    private final LookupWindow window;
    private final OutagePolicy policy;
    private final Runnable onChange;
    private final SequencedSet<String> lastFound = new LinkedHashSet<>();
    private final SequencedSet<String> suspects = new LinkedHashSet<>();
    private final Set<String> firstSeen = new HashSet<>();
    private final WaitQueue news = WaitQueue.external("the resolver to answer");
    private boolean everAnswered;
    private boolean hasSeenNameServer;
    private List<String> comparedWithHostsFile = List.of();
    private boolean probing;
    private boolean paused;
    private boolean givenUp;
    private int failuresInARow;
    private int probesUnderWay;
    private int recoveries;
    private long probes;
    private long newestAnsweredProbe;
    private long failingSince;

    /** @param onChange is told when {@link #isPaused} or {@link #isWaiting} may have changed */
    ResolverWatch(Hub hub, LookupWindow window, OutagePolicy policy, Runnable onChange) {
        this.hub = hub;
        this.upstream = new UpstreamWatch(hub, window::patienceNanos, policy, onChange);
        this.window = window;
        this.policy = policy;
        this.onChange = onChange;
    }

    /** Whether any name waits for an outage to end. */
    boolean isWaiting() {
        return paused || upstream.isFailing();
    }

    boolean isPaused() {
        return paused;
    }

    /** How many outages have ended in an answer. */
    int recoveries() {
        return recoveries + upstream.recoveries();
    }

    void answered(String host, boolean exists) {
        note(host);
        everAnswered = true;
        givenUp = false;
        if (exists) {
            lastFound.addLast(host);
            if (lastFound.size() > OutageDetector.HOSTS_IN_A_ROW) {
                lastFound.removeFirst();
            }
        }
        if (exists && hasManyHosts()) {
            lastFound.forEach(upstream::tryToProve);
        }
    }

    /** A look-up of that name has failed, or is late. */
    void suspect(String host) {
        note(host);
        suspects.add(host);
        if (!probing && hasReasonToProbe()) {
            probing = true;
            hub.spawnService(this::probe);
        }
    }

    void forget(String host) {
        suspects.remove(host);
    }

    void awaitEndOfPause() {
        while (paused) {
            Fiber.current("A look-up").await(news.place());
        }
    }

    /** For a suspect. Waits until a probe that begins after this call is answered, or there is no more to learn. */
    void awaitSignOfLife(String host) {
        long before = probes;
        while (probing && newestAnsweredProbe <= before) {
            Fiber.current("A look-up").await(news.place());
        }
        UpstreamWatch.Question question = askUpstream(host);
        if (question != null) {
            awaitAnswer(question, host);
        }
    }

    /** Returns whether it has come. */
    boolean awaitAnswer(UpstreamWatch.Question question, String host) {
        question.await(() -> suspects.contains(host) && !givenUp, this::isLikelyOutage);
        return question.isAnswered();
    }

    /** For a suspect. Null if there is nothing to learn. */
    UpstreamWatch.@Nullable Question askUpstream(String host) {
        return hasReasonToProbe() && !lastFound.isEmpty() ? upstream.ask(host) : null;
    }

    private boolean isLikelyOutage() {
        return suspects.size() >= OutageDetector.HOSTS_IN_A_ROW && hasSeenNameServer();
    }

    /** Not so on a machine that has only a hosts file. Other names take it for true while that is read. */
    private boolean hasSeenNameServer() {
        if (!hasSeenNameServer && !comparedWithHostsFile.containsAll(lastFound)) {
            List<String> found = List.copyOf(lastFound);
            comparedWithHostsFile = found;
            hasSeenNameServer = true;
            hasSeenNameServer = !Weft.offload(() -> HostsFile.listsAll(found));
        }
        return hasSeenNameServer;
    }

    private void note(String host) {
        if (!hasManyHosts()) {
            firstSeen.add(host);
        }
    }

    private boolean hasManyHosts() {
        return firstSeen.size() == OutageDetector.HOSTS_IN_A_ROW;
    }

    /** A list of few hosts never pauses. Nor does one that has only names which do not exist to compare with. */
    private boolean hasReasonToProbe() {
        return !suspects.isEmpty() && !givenUp && (!lastFound.isEmpty() || !everAnswered) && hasManyHosts();
    }

    private void probe() {
        try {
            while (hasReasonToProbe()) {
                if (probesUnderWay >= MOST_PROBES_UNDER_WAY || !new Probe().isAnsweredInTime()) {
                    countFailure();
                }
                awaitNews(isFailing() ? policy.betweenProbes().toNanos() : BETWEEN_PROBES_NANOS);
            }
        } finally {
            probing = false;
            failuresInARow = 0;
            setPaused(false);
        }
    }

    private boolean isFailing() {
        return failuresInARow >= FAILURES_IN_A_ROW;
    }

    private void countFailure() {
        if (++failuresInARow == FAILURES_IN_A_ROW) {
            failingSince = hub.ioTimers().now();
        }
        if (isFailing()) {
            setPaused(true);
            Duration limit = lastFound.isEmpty() ? policy.unsure() : policy.sure();
            givenUp = hub.ioTimers().now() - failingSince > limit.toNanos();
        }
    }

    private String nextWitness() {
        List<String> names = new ArrayList<>(lastFound.isEmpty() ? suspects : lastFound);
        return names.get((int) (probes % names.size()));
    }

    private void setPaused(boolean now) {
        if (paused != now) {
            paused = now;
            onChange.run();
        }
        news.wakeAll();
    }

    private void awaitNews(long mostNanos) {
        Fiber.current("A look-up").await(news.place().or(hub.ioTimers().after(mostNanos)));
    }

    /** A question for a name that was answered before. The list's own threads may all be taken, so it uses a single call's. */
    private final class Probe {
        private final long number = ++probes;

        /** An answer that comes later still counts. */
        boolean isAnsweredInTime() {
            long deadline = hub.ioTimers().now() + window.patienceNanos();
            probesUnderWay++;
            Lookup lookup = new Lookup(nextWitness(), this::progressed).start(false, true);
            while (lookup.outcome() == null && deadline - hub.ioTimers().now() > 0) {
                awaitNews(deadline - hub.ioTimers().now());
            }
            return lookup.isAnswered();
        }

        private void progressed(Lookup lookup) {
            if (lookup.outcome() == null) {
                return;
            }
            probesUnderWay--;
            if (lookup.isAnswered()) {
                window.countDuration(lookup.nanosTaken());
                newestAnsweredProbe = Math.max(newestAnsweredProbe, number);
                recoveries += isFailing() ? 1 : 0;
                failuresInARow = 0;
                setPaused(false);
            }
            news.wakeAll();
        }
    }
}

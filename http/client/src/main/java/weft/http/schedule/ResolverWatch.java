package weft.http.schedule;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import weft.http.connect.Lookup;
import weft.http.connect.OutageDetector;
import weft.http.connect.OutageDetector.OutagePolicy;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.WaitQueue;

/**
 * Tells dead names from a resolver that is failing. While some name of a list goes unanswered, it asks again for names that were
 * answered before. If those fail too, the list's look-ups pause until one is answered. A cache may answer those names while all
 * others fail, so before a name is given up, the probe also asks for one that no cache can have.
 */
final class ResolverWatch {
    private static final int FAILURES_IN_A_ROW = 3;
    /** One that the resolver never ends keeps a thread that single calls need. */
    private static final int MOST_PROBES_UNDER_WAY = 32;

    private static final long BETWEEN_PROBES_NANOS = 250_000_000;
    private static final OutagePolicy POLICY = OutagePolicy.DEFAULT;

    private final Hub hub;
    private final LookupWindow window;
    private final Runnable onChange;
    private final SequencedSet<String> lastFound = new LinkedHashSet<>();
    private final SequencedSet<String> suspects = new LinkedHashSet<>();
    private final Set<String> firstSeen = new HashSet<>();
    private final WaitQueue news = WaitQueue.external("the resolver to answer");
    private boolean everAnswered;
    private boolean probing;
    private boolean paused;
    private boolean givenUp;
    private int failuresInARow;
    private int probesUnderWay;
    private int recoveries;
    private long probes;
    private long newestAnsweredProbe;
    private long awaitedProbe;
    private boolean heardOnlyFromCache;

    /** As on a machine that has a hosts file and no DNS, where each dead name would bring another pause. */
    private boolean cacheIsAllThereIs;

    /** @param onChange is told when a pause begins or ends */
    ResolverWatch(Hub hub, LookupWindow window, Runnable onChange) {
        this.hub = hub;
        this.window = window;
        this.onChange = onChange;
    }

    boolean isPaused() {
        return paused;
    }

    /** How many pauses have ended in an answer. */
    int recoveries() {
        return recoveries;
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

    /** Waits until a probe that begins after this call is answered, or there is no more to learn. */
    void awaitSignOfLife() {
        long before = probes;
        awaitedProbe = before + 1;
        while (probing && newestAnsweredProbe <= before) {
            Fiber.current("A look-up").await(news.place());
        }
    }

    private void note(String host) {
        if (firstSeen.size() < OutageDetector.HOSTS_IN_A_ROW) {
            firstSeen.add(host);
        }
    }

    /** A list of few hosts never pauses. Nor does one that has only names which do not exist to compare with. */
    private boolean hasReasonToProbe() {
        return !suspects.isEmpty()
                && !givenUp
                && (!lastFound.isEmpty() || !everAnswered)
                && firstSeen.size() == OutageDetector.HOSTS_IN_A_ROW;
    }

    private void probe() {
        long pausedAt = 0;
        try {
            while (hasReasonToProbe()) {
                if (!isAnsweredInTime(nextWitness()) && ++failuresInARow == FAILURES_IN_A_ROW) {
                    pausedAt = hub.ioTimers().now();
                    setPaused(true);
                }
                givenUp = paused
                        && hub.ioTimers().now() - pausedAt > longestPause().toNanos();
                cacheIsAllThereIs |= givenUp && heardOnlyFromCache;
                awaitNews(paused ? POLICY.betweenProbes().toNanos() : BETWEEN_PROBES_NANOS);
            }
        } finally {
            probing = false;
            failuresInARow = 0;
            setPaused(false);
        }
    }

    private Duration longestPause() {
        boolean mayBeDeadNames =
                lastFound.isEmpty() || (heardOnlyFromCache && suspects.size() < OutageDetector.HOSTS_IN_A_ROW);
        return mayBeDeadNames ? POLICY.unsure() : POLICY.sure();
    }

    private String nextWitness() {
        List<String> names = new ArrayList<>(lastFound.isEmpty() ? suspects : lastFound);
        return names.get((int) (probes % names.size()));
    }

    /** An answer that comes later still counts. */
    private boolean isAnsweredInTime(String witness) {
        if (probesUnderWay == MOST_PROBES_UNDER_WAY) {
            return false;
        }
        long deadline = hub.ioTimers().now() + window.patienceNanos();
        Probe probe = new Probe(witness);
        probe.start();
        while (!probe.ended && deadline - hub.ioTimers().now() > 0) {
            awaitNews(deadline - hub.ioTimers().now());
        }
        return probe.answered;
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

    /** The list's own threads may all be taken, so it uses a single call's. */
    private final class Probe {
        private final long number = ++probes;
        private final String witness;
        boolean ended;
        boolean answered;

        Probe(String witness) {
            this.witness = witness;
        }

        void start() {
            probesUnderWay++;
            ask(witness, this::witnessHasEnded);
        }

        private void witnessHasEnded(Lookup lookup) {
            if (lookup.isAnswered()) {
                window.countDuration(lookup.nanosTaken());
            }
            heardOnlyFromCache = lookup.isAnswered() && newestAnsweredProbe < awaitedProbe && !cacheIsAllThereIs;
            if (heardOnlyFromCache) {
                String label = "weft-"
                        + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
                ask(label + "." + witness, madeUp -> end(!madeUp.hasSurelyFailed()));
            } else {
                end(lookup.isAnswered());
            }
        }

        private void ask(String name, Consumer<Lookup> onEnd) {
            new Lookup(name, lookup -> {
                        if (lookup.outcome() != null) {
                            onEnd.accept(lookup);
                        }
                    })
                    .start(false, true);
        }

        private void end(boolean withAnswer) {
            probesUnderWay--;
            ended = true;
            answered = withAnswer;
            if (answered) {
                newestAnsweredProbe = Math.max(newestAnsweredProbe, number);
                failuresInARow = 0;
                recoveries += paused ? 1 : 0;
            }
            setPaused(paused && !answered);
        }
    }
}

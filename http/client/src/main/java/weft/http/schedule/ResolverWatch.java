package weft.http.schedule;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Consumer;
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
 * others fail, so before a name is given up, the probe also asks for a made-up one.
 */
final class ResolverWatch {
    private static final int FAILURES_IN_A_ROW = 3;
    /** One that the resolver never ends keeps a thread that single calls need. */
    private static final int MOST_PROBES_UNDER_WAY = 32;

    private static final long BETWEEN_PROBES_NANOS = 250_000_000;

    private final Hub hub;
    private final TopLevelDomains domains;
    private final LookupWindow window;
    private final OutagePolicy policy;
    private final Runnable onChange;
    private final SequencedSet<String> lastFound = new LinkedHashSet<>();
    private final SequencedSet<String> suspects = new LinkedHashSet<>();
    private final Set<String> firstSeen = new HashSet<>();
    private final WaitQueue news = WaitQueue.external("the resolver to answer");
    private boolean everAnswered;
    private boolean hasSeenNameServer;
    private boolean probing;
    private boolean paused;
    private boolean givenUp;
    private int failuresInARow;
    private int probesUnderWay;
    private int recoveries;
    private long probes;
    private long newestAnsweredProbe;
    private long failingSince;

    /** The first probe whose answer would let all the names that wait for one be given up. */
    private long awaitedProbe;

    /** With so many suspects or fewer, no made-up name is asked for: an earlier wait has timed out, as where there is only a hosts file. */
    private int waitedInVainFor;

    /** @param onChange is told when a pause begins or ends */
    ResolverWatch(Hub hub, TopLevelDomains domains, LookupWindow window, OutagePolicy policy, Runnable onChange) {
        this.hub = hub;
        this.domains = domains;
        this.window = window;
        this.policy = policy;
        this.onChange = onChange;
    }

    boolean isPaused() {
        return paused;
    }

    /** How many outages have ended in an answer. */
    int recoveries() {
        return recoveries;
    }

    void answered(String host, boolean exists) {
        note(host);
        everAnswered = true;
        givenUp = false;
        if (exists) {
            domains.found(host);
            lastFound.addLast(host);
            if (lastFound.size() > OutageDetector.HOSTS_IN_A_ROW) {
                lastFound.removeFirst();
            }
        } else {
            waitedInVainFor = 0;
        }
        if (hasManyHosts()) {
            domains.tryNewOnes();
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
        boolean behindCache = false;
        try {
            while (hasReasonToProbe()) {
                boolean isAnswered = false;
                if (probesUnderWay < MOST_PROBES_UNDER_WAY) {
                    Probe probe = new Probe();
                    isAnswered = probe.isAnsweredInTime();
                    behindCache = probe.witnessWasAnswered;
                }
                if (!isAnswered) {
                    countFailure(behindCache);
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

    /** Behind a cache, a few suspects may just be dead. They wait, and the list goes on. */
    private void countFailure(boolean behindCache) {
        if (++failuresInARow == FAILURES_IN_A_ROW) {
            List<String> found = List.copyOf(lastFound);
            hasSeenNameServer =
                    hasSeenNameServer || (!found.isEmpty() && !Weft.offload(() -> HostsFile.listsAll(found)));
            failingSince = hub.ioTimers().now();
        }
        if (!isFailing()) {
            return;
        }
        if (!behindCache || suspects.size() >= OutageDetector.HOSTS_IN_A_ROW) {
            setPaused(true);
        }
        Duration limit = isSureOfOutage() ? policy.sure() : policy.unsure();
        boolean isOverdue = hub.ioTimers().now() - failingSince > limit.toNanos();
        if (isOverdue && behindCache) {
            waitedInVainFor = paused ? Integer.MAX_VALUE : OutageDetector.HOSTS_IN_A_ROW - 1;
        }
        givenUp = isOverdue && !behindCache;
    }

    /** Whether what fails now has worked before. */
    private boolean isSureOfOutage() {
        return (paused && hasSeenNameServer)
                || (!lastFound.isEmpty()
                        && domains.hasAnsweredForMadeUpName(domains.toProbe(suspects, lastFound.getLast())));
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

    /** A question for a name that was answered before and, if some name is about to be given up, then one for a made-up name. */
    private final class Probe {
        private final long number = ++probes;
        private final String witness = nextWitness();
        private long deadline;
        private boolean ended;
        private boolean answered;
        boolean witnessWasAnswered;

        /** An answer that comes later still counts. */
        boolean isAnsweredInTime() {
            probesUnderWay++;
            ask(witness, this::witnessHasEnded);
            while (!ended && deadline - hub.ioTimers().now() > 0) {
                awaitNews(deadline - hub.ioTimers().now());
            }
            return answered;
        }

        private void witnessHasEnded(Lookup lookup) {
            witnessWasAnswered = lookup.isAnswered();
            if (witnessWasAnswered) {
                window.countDuration(lookup.nanosTaken());
            }
            if (witnessWasAnswered && newestAnsweredProbe < awaitedProbe && suspects.size() > waitedInVainFor) {
                ask(
                        TopLevelDomains.madeUpNameIn(domains.toProbe(suspects, witness)),
                        madeUp -> end(!madeUp.failedTemporarily()));
            } else {
                end(witnessWasAnswered);
            }
        }

        /** The list's own threads may all be taken, so it uses a single call's. */
        private void ask(String name, Consumer<Lookup> onEnd) {
            deadline = hub.ioTimers().now() + window.patienceNanos();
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
                recoveries += isFailing() ? 1 : 0;
                failuresInARow = 0;
                setPaused(false);
            }
            news.wakeAll();
        }
    }
}

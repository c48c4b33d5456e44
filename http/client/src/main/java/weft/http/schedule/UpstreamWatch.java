package weft.http.schedule;

import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import weft.http.connect.Lookup;
import weft.http.connect.OutageDetector.OutagePolicy;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.WaitQueue;

/**
 * Tells dead names from an outage behind a cache, which answers the names that it knows while all others fail. It asks for made-up names,
 * which no cache knows. It does so by top-level domain, since an office's resolver may serve one itself, reach one through a VPN, or
 * never answer for one. A domain is <em>proven</em> once it has said that such a name does not exist.
 */
final class UpstreamWatch {
    private static final int FAILURES_IN_A_ROW = 3;
    private static final int MOST_TRIES_TO_PROVE = 3;

    /** One of two may be the office's own. */
    private static final int STAND_INS = 2;

    /** One that the resolver never ends keeps a thread that single calls need. */
    private static final int MOST_PROBES_UNDER_WAY = 32;

    private static final long BETWEEN_PROBES_NANOS = 250_000_000;

    private final Hub hub;
    private final LongSupplier patienceNanos;
    private final OutagePolicy policy;
    private final Runnable onChange;
    private final Map<String, Domain> domains = new HashMap<>();
    private final Set<Domain> proven = new LinkedHashSet<>();
    private final WaitQueue news = WaitQueue.external("the resolver to answer");
    private long probes;
    private int probesUnderWay;
    private int failingDomains;
    private int recoveries;

    /** While no domain is proven. */
    private Duration longestWaitInVain = Duration.ZERO;

    /** @param onChange is told when {@link #isFailing} may have changed */
    UpstreamWatch(Hub hub, LongSupplier patienceNanos, OutagePolicy policy, Runnable onChange) {
        this.hub = hub;
        this.patienceNanos = patienceNanos;
        this.policy = policy;
        this.onChange = onChange;
    }

    boolean isFailing() {
        return failingDomains > 0;
    }

    /** How many outages have ended in an answer. */
    int recoveries() {
        return recoveries;
    }

    boolean isProven(String host) {
        return proven.contains(domainOf(host));
    }

    /** For a name that was found. What its domain says while all is well tells what a later silence means. */
    void tryToProve(String host) {
        Domain domain = domainOf(host);
        if (!proven.contains(domain) && !domain.isProbed && domain.triesToProve++ < MOST_TRIES_TO_PROVE) {
            domain.probeSoon();
        }
    }

    /** Asks for a made-up name, without waiting. */
    Question ask(String host) {
        Question question = new Question(domainOf(host));
        question.repeat();
        return question;
    }

    private Domain domainOf(String host) {
        int dot = host.lastIndexOf('.', host.length() - 2);
        return domains.computeIfAbsent(dot < 0 ? "" : host.substring(dot), Domain::new);
    }

    /** Whether the resolver has worked for some name's domain since a certain moment. */
    final class Question {
        private final long before = probes;
        private final Domain own;

        /** Those whose silence shows an outage. */
        private final List<Domain> trusted;

        private Question(Domain own) {
            this.own = own;
            this.trusted = proven.contains(own)
                    ? List.of(own)
                    : proven.stream().limit(STAND_INS).toList();
        }

        boolean isAnswered() {
            return own.newestAnswer > before
                    || (!trusted.isEmpty() && trusted.stream().allMatch(each -> each.newestAnswer > before));
        }

        void repeat() {
            if (!isAnswered()) {
                domains().forEach(Domain::probeSoon);
            }
        }

        /**
         * Returns once it is answered, or that has taken too long.
         *
         * @param isLikelyOutage whether to wait long, though no domain is proven
         */
        void await(BooleanSupplier isWanted, BooleanSupplier isLikelyOutage) {
            long start = hub.ioTimers().now();
            domains().forEach(each -> each.waiters++);
            repeat();
            try {
                while (isWanted.getAsBoolean() && !isAnswered()) {
                    List<Domain> silent = trusted.stream()
                            .filter(each -> each.newestAnswer <= before && !each.isLost)
                            .toList();
                    Duration limit =
                            !trusted.isEmpty() || isLikelyOutage.getAsBoolean() ? policy.sure() : policy.unsure();
                    if (trusted.isEmpty() ? limit.compareTo(longestWaitInVain) <= 0 : silent.isEmpty()) {
                        return;
                    }
                    if (hub.ioTimers().now() - start > limit.toNanos()) {
                        silent.forEach(each -> each.isLost = true);
                        longestWaitInVain = limit;
                        return;
                    }
                    Fiber.current("A look-up").await(news.place());
                }
            } finally {
                domains().forEach(each -> each.waiters--);
            }
        }

        private Stream<Domain> domains() {
            return Stream.concat(Stream.of(own), trusted.stream()).distinct();
        }
    }

    private final class Domain {
        /** With its dot. Empty for the names of one label. */
        private final String suffix;

        private final WaitQueue probeEnded = WaitQueue.external("the resolver to answer");
        private int failuresInARow;
        private boolean isProbeDue;
        int triesToProve;
        int waiters;
        boolean isProbed;

        /** Whether a wait for it has been in vain since it last answered. */
        boolean isLost;

        /** The number of the probe. */
        long newestAnswer;

        Domain(String suffix) {
            this.suffix = suffix;
        }

        /** Further probes follow while any name waits. */
        void probeSoon() {
            isProbeDue = true;
            if (!isProbed) {
                isProbed = true;
                hub.spawnService(this::probe);
            }
        }

        /** Silence from a domain that has never answered says little, so those leave room for the others. */
        private void probe() {
            try {
                while (isProbeDue || waiters > 0) {
                    isProbeDue = false;
                    boolean isTelling = proven.isEmpty() || proven.contains(this);
                    boolean hasRoom = probesUnderWay < (isTelling ? MOST_PROBES_UNDER_WAY : MOST_PROBES_UNDER_WAY / 2);
                    if (hasRoom && !isAnsweredInTime() && isTelling) {
                        setFailures(failuresInARow + 1);
                    }
                    news.wakeAll();
                    await(isFailing() ? policy.betweenProbes().toNanos() : BETWEEN_PROBES_NANOS);
                }
            } finally {
                isProbed = false;
                setFailures(0);
            }
        }

        /** An answer that comes later still counts. The list's own threads may all be taken, so it uses a single call's. */
        private boolean isAnsweredInTime() {
            long number = ++probes;
            long deadline = hub.ioTimers().now() + patienceNanos.getAsLong();
            probesUnderWay++;
            String name = "weft-"
                    + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()) + suffix;
            Lookup lookup = new Lookup(name, progressed -> {
                        if (progressed.outcome() != null) {
                            ended(number, !progressed.failedTemporarily());
                        }
                    })
                    .start(false, true);
            while (lookup.outcome() == null && deadline - hub.ioTimers().now() > 0) {
                await(deadline - hub.ioTimers().now());
            }
            return newestAnswer >= number;
        }

        private void ended(long number, boolean isAnswered) {
            probesUnderWay--;
            if (isAnswered) {
                newestAnswer = Math.max(newestAnswer, number);
                proven.add(this);
                isLost = false;
                recoveries += isFailing() ? 1 : 0;
                setFailures(0);
                news.wakeAll();
            }
            probeEnded.wakeAll();
        }

        private boolean isFailing() {
            return failuresInARow >= FAILURES_IN_A_ROW;
        }

        private void setFailures(int count) {
            failingDomains -= isFailing() ? 1 : 0;
            failuresInARow = count;
            failingDomains += isFailing() ? 1 : 0;
            onChange.run();
        }

        private void await(long mostNanos) {
            Fiber.current("A look-up")
                    .await(probeEnded.place().or(hub.ioTimers().after(mostNanos)));
        }
    }
}

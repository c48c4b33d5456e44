package weft.http;

import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.WaitQueue;

/**
 * Keeps a batch from burning through its list while the network is down. When many hosts in a row cannot be reached, one
 * tasklet probes, and the others wait with their slots. A host that answered before tells an outage from a run of dead
 * hosts. If the network comes back, the waiting calls have lost no attempt.
 */
final class OutageDetector {
    static final int HOSTS_IN_A_ROW = 20;

    private static final int WITNESSES = 4;
    private static final ScopedValue<Boolean> PATIENT = ScopedValue.newInstance();

    /** @param unsure applies where no host has answered yet, or where hosts actively refuse */
    record OutagePolicy(Duration sure, Duration unsure, Duration betweenProbes) {
        static final OutagePolicy DEFAULT =
                new OutagePolicy(Duration.ofMinutes(10), Duration.ofSeconds(30), Duration.ofSeconds(1));
    }

    private final BiPredicate<Call, Fiber> canReach;
    private final Pauses pauses;
    private final OutagePolicy policy;
    private final ArrayDeque<Call> witnesses = new ArrayDeque<>();
    private final Map<String, Call> unreached = new HashMap<>();
    private final ArrayDeque<Call> untried = new ArrayDeque<>();
    private final WaitQueue verdict = WaitQueue.external("the network to come back");
    private int recoveries;
    private boolean probing;
    private boolean givenUp;
    private volatile boolean paused;

    OutageDetector(BiPredicate<Call, Fiber> canReach, Pauses pauses, OutagePolicy policy) {
        this.canReach = canReach;
        this.pauses = pauses;
        this.policy = policy;
    }

    /** Only a batch's work waits. A program that makes single calls expects their time-outs to hold. */
    static <T extends @Nullable Object> T patiently(ScopedValue.CallableOp<T, Exception> work) throws Exception {
        return ScopedValue.where(PATIENT, true).call(work);
    }

    /** For any thread. */
    boolean isPaused() {
        return paused;
    }

    void reached(Call call) {
        givenUp = false;
        if (!unreached.isEmpty()) {
            unreached.clear();
        }
        Call latest = witnesses.peekLast();
        if (latest == null || !latest.target().host().equals(call.target().host())) {
            witnesses.add(call);
            if (witnesses.size() > WITNESSES) {
                witnesses.remove();
            }
        }
    }

    <T> T outlast(Call call, ConnectionPool.Opener<T> opener) throws FetchException {
        if (!PATIENT.isBound()) {
            return opener.open();
        }
        while (true) {
            if (probing) {
                untried.add(call);
            }
            awaitVerdict(call);
            int before = recoveries;
            try {
                return opener.open();
            } catch (FetchException e) {
                if (!e.isNetworkFault()) {
                    throw e;
                }
                if (!probing && !givenUp && recoveries == before) {
                    unreached.put(call.target().host(), call);
                    if (unreached.size() >= HOSTS_IN_A_ROW) {
                        probe(call.fiber(), witnesses.isEmpty() || e.getCause() instanceof ConnectException);
                    }
                }
                awaitVerdict(call);
                if (recoveries == before) {
                    throw e;
                }
                call.journal().restartClock();
            }
        }
    }

    private void awaitVerdict(Call call) {
        while (probing) {
            call.fiber().await(verdict.place());
        }
    }

    private void probe(Fiber fiber, boolean unsure) {
        List<Call> suspects = List.copyOf(unreached.values());
        long limit = (unsure ? policy.unsure : policy.sure).toNanos();
        long start = Hub.currentEnvironment().nanoTime();
        probing = true;
        try {
            boolean up = witnessAnswers(fiber);
            for (int round = 0; !up && Hub.currentEnvironment().nanoTime() - start < limit; round++) {
                paused = true;
                if (untried.isEmpty()) {
                    pauses.pause(fiber, policy.betweenProbes.toNanos());
                }
                Call next = Objects.requireNonNullElse(untried.poll(), suspects.get(round % suspects.size()));
                up = witnessAnswers(fiber) || canReach.test(next, fiber);
            }
            recoveries += up && paused ? 1 : 0;
            givenUp = !up;
            unreached.clear();
        } finally {
            untried.clear();
            probing = false;
            paused = false;
            verdict.wakeAll();
        }
    }

    private boolean witnessAnswers(Fiber fiber) {
        return List.copyOf(witnesses).reversed().stream().anyMatch(witness -> canReach.test(witness, fiber));
    }
}

package weft.bench.bugs;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weft.sim.Simulation;

/** Each bug, as a script with it and one without. */
@SuppressWarnings("ImmutableEnumChecker") // The programs keep no state.
public enum Bug {
    LOST_UPDATE(LostUpdate.class, (_, fixed) -> LostUpdate.run(fixed)),
    MISSED_NOTIFY(MissedNotify.class, (_, fixed) -> MissedNotify.run(fixed)),
    LOCK_ORDER(LockOrder.class, (_, fixed) -> LockOrder.run(fixed)),
    STALE_CACHE(StaleCache.class, (_, fixed) -> StaleCache.run(fixed)),
    OVERSELL(null, Oversell::run),
    EXPIRED_LEASE(null, ExpiredLease::run),
    STALE_RETRY(null, StaleRetry::run),
    DOUBLE_CHARGE(null, DoubleCharge::run),

    // These four were written after the search was tuned.
    RECYCLED_NODE(RecycledNode.class, (_, fixed) -> RecycledNode.run(fixed)),
    EARLY_FINISH(EarlyFinish.class, (_, fixed) -> EarlyFinish.run(fixed)),
    FORGOTTEN_VOTE(null, ForgottenVote::run),
    QUORUM_READ(null, QuorumRead::run);

    private interface Program {
        void run(Simulation sim, boolean fixed) throws Exception;
    }

    private final @Nullable Class<?> plainProgram;
    private final Program program;

    Bug(@Nullable Class<?> plainProgram, Program program) {
        this.plainProgram = plainProgram;
        this.program = program;
    }

    public Simulation.Script broken() {
        return sim -> program.run(sim, false);
    }

    public Simulation.Script fixed() {
        return sim -> program.run(sim, true);
    }

    /** A class whose {@code main} runs the broken version once, with no simulation. Only for the bugs that need no network. */
    public Optional<Class<?>> plainProgram() {
        return Optional.ofNullable(plainProgram);
    }
}

package weft.sim.statics;

import java.lang.invoke.MethodHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Internals;
import weft.sim.machine.Locals;
import weft.sim.machine.Machine;
import weft.sim.machine.Strand;
import weft.sim.rewrite.Rewriter;

/** One host's, or one run's, values for a group of static fields. */
final class Copy {
    private static final long NANOS_BETWEEN_LOOKS = 1_000_000;

    /** A field that is missing has not been set. */
    final Map<String, @Nullable Object> values = new HashMap<>();

    private boolean begun;
    private @Nullable Strand initialiser;

    /** Initialises it at first use, as the JVM does a class. Unlike there, that may wait for the simulated network. */
    static Copy of(Machine machine, Group group, Rewriter rewriter) {
        Strand caller = machine.running();
        Locals home = group.scope == Scope.HOST ? caller.host().locals() : machine.locals();
        Copy copy = home.get(group, Copy::new);
        if (!copy.begun) {
            copy.begun = true;
            copy.initialise(machine, group, rewriter);
        }
        while (copy.initialiser != null && !copy.initialiser.equals(caller)) {

            LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
        }
        return copy;
    }

    private void initialise(Machine machine, Group group, Rewriter rewriter) {
        if (group.scope == Scope.RUN_FROM_OUTSIDE) {
            return;
        }
        MethodHandle statements = machine.apart(() -> Internals.call(() -> group.initialiser(rewriter)));
        initialiser = machine.running();
        try {
            Internals.call(() -> statements.invoke());
        } finally {
            initialiser = null;
        }
    }
}

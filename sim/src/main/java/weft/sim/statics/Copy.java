package weft.sim.statics;

import java.lang.invoke.MethodHandle;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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

    /** How large each real collection was, when it was last looked at. */
    private final Map<String, Integer> realSizes = new HashMap<>();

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
        boolean interrupted = false;
        while (copy.initialiser != null && !copy.initialiser.equals(caller)) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return copy;
    }

    /** Gives a renewed collection what a test, or the initialiser of another class, has added to the real one. */
    @SuppressWarnings("unchecked") // Both are values of one field.
    void addWhatWasRegistered(String field, @Nullable Object real) {
        Object own = values.get(field);
        int size = sizeOf(real);
        if (size == 0 || initialiser != null || own == null || !own.getClass().isInstance(real)) {
            return;
        }
        int known = Objects.requireNonNullElse(realSizes.put(field, size), sizeOf(own));
        try {
            if (size > known && real instanceof Map<?, ?> entries) {
                entries.forEach(((Map<Object, Object>) own)::putIfAbsent);
            } else if (size > known && real instanceof Collection<?> elements) {
                elements.stream().skip(real instanceof Set ? 0 : known).forEach(((Collection<Object>) own)::add);
            }
        } catch (UnsupportedOperationException _) {
            // It is a view of another field.
        }
    }

    /** 0 for all but the JDK's collections. */
    private static int sizeOf(@Nullable Object value) {
        if (value == null || value.getClass().getClassLoader() != null) {
            return 0;
        }
        return value instanceof Map<?, ?> map ? map.size() : value instanceof Collection<?> all ? all.size() : 0;
    }

    private void initialise(Machine machine, Group group, Rewriter rewriter) {
        if (group.scope == Scope.RUN_FROM_OUTSIDE) {
            return;
        }
        MethodHandle statements = machine.apart(() -> Internals.call(() -> group.initialiser(rewriter)));
        initialiser = machine.running();
        try {
            machine.withoutSwitches(() -> Internals.call(() -> statements.invoke()));
        } finally {
            initialiser = null;
        }
    }
}

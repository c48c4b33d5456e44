package weft.sim.statics;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.sim.classes.Origin;
import weft.sim.machine.Locals;
import weft.sim.machine.Machine;
import weft.sim.machine.Strand;
import weft.sim.plans.Scope;
import weft.sim.rewrite.Rewriter;

/** One host's, or one run's, values for a group of static fields. */
final class Copy {
    /** Stands for the real value, in a field whose statement has failed to run again. */
    static final Object REAL = new Object();

    private static final long NANOS_BETWEEN_LOOKS = 1_000_000;

    /** A field that is missing has not been set. */
    final Map<String, @Nullable Object> values = new HashMap<>();

    /** The fields that begin with their real value, and of which it is known whether they may. */
    final Set<String> judged = new HashSet<>();

    private final Set<String> assignedByRun = new HashSet<>();
    private boolean begun;
    private @Nullable Error failure;
    private @Nullable Strand renewer;

    /** Renews it at first use, as the JVM initialises a class. Unlike there, that may wait for the simulated network. */
    static Copy of(Machine machine, Group group, Scope scope, Rewriter rewriter) {
        Copy copy = find(machine, group, scope);
        if (!copy.begun || (group.isRenewedWhole && !find(machine, group, Scope.HOST).begun)) {
            renew(machine, group, scope, rewriter);
        }
        boolean interrupted = false;
        while (copy.renewer != null && !copy.isRenewedByCaller(machine)) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (copy.failure != null) {
            throw (Error) new NoClassDefFoundError("Could not initialize class " + group.owner.getName())
                    .initCause(copy.failure);
        }
        return copy;
    }

    /** The first object that the run puts in an empty field of main code, such as a lazy singleton, gets the settings of the real one. */
    void assign(Machine machine, Group group, String name, @Nullable Object value, Rewriter rewriter) {
        boolean wasEmpty = values.put(name, value) == null;
        if (group.origin != Origin.MAIN || isRenewedByCaller(machine) || !assignedByRun.add(name) || !wasEmpty) {
            return;
        }
        for (RenewedField field : machine.apart(group::renewedFields)) {
            if (field.name().equals(name)) {
                field.adoptIfLazy(value, machine, Inheritance.of(machine, field.scope(), rewriter));
            }
        }
    }

    static void renewIfMain(Machine machine, Class<?> type, Rewriter rewriter) {
        Group group = machine.apart(() -> StaticField.groupOf(machine, type));
        if (group.origin == Origin.MAIN && group.renewsAny() && !find(machine, group, Scope.RUN).begun) {
            renew(machine, group, Scope.RUN, rewriter);
        }
    }

    /** Whether the caller's write to a field of main code only repeats what an earlier pass of the initialiser has done. */
    static boolean isRepeatedWrite(Machine machine, Group group, Scope scope, boolean isPlainValue, Rewriter rewriter) {
        if (scope == Scope.RUN_FROM_OUTSIDE && Postponed.in(group.owner).isPending()) {
            return false;
        }
        if (scope == Scope.RUN_FROM_OUTSIDE
                && isPlainValue
                && Renewals.of(machine, rewriter).isCallerRenewing()) {
            return true; // A default that the set-up may have changed since, or the count of the ids that constants
            // have taken.
        }
        boolean renewsRun = find(machine, group, Scope.RUN).isRenewedByCaller(machine);
        boolean renewsHost =
                group.isRenewedWhole && find(machine, group, Scope.HOST).isRenewedByCaller(machine);
        return scope == Scope.RUN_FROM_OUTSIDE
                ? renewsRun || renewsHost
                : scope == Scope.RUN && renewsHost && !renewsRun;
    }

    private boolean isRenewedByCaller(Machine machine) {
        return machine.running().equals(renewer);
    }

    static Copy find(Machine machine, Group group, Scope scope) {
        Locals home = scope == Scope.HOST ? machine.running().host().locals() : machine.locals();
        return home.get(group, Copy::new);
    }

    private static void renew(Machine machine, Group group, Scope scope, Rewriter rewriter) {
        List<Scope> due = Stream.of(Scope.RUN, Scope.HOST)
                .filter(each -> group.isRenewedWhole || (each == Scope.HOST) == (scope == Scope.HOST))
                .filter(each -> !find(machine, group, each).begun)
                .toList();
        List<Copy> copies = due.stream().map(each -> find(machine, group, each)).toList();
        Repetition repetition = new Repetition(machine, group, due, rewriter);
        for (Copy copy : copies) {
            copy.begun = true;
            copy.renewer = machine.running();
        }
        Error failure;
        try {
            failure = repetition.run();
        } finally {
            copies.forEach(copy -> copy.renewer = null);
        }
        if (failure != null) {
            copies.getLast().failure = failure; // The host's, if it has one.
            throw failure;
        }
    }
}

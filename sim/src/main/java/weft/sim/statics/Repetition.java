package weft.sim.statics;

import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.sim.classes.Origin;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.plans.Scope;
import weft.sim.rewrite.Rewriter;
import weft.sim.statics.Initialiser.Step;

/** One pass of a run through a group's initialiser, which fills the copies that are due. */
final class Repetition {
    private static final int MOST_CAUSES = 20;

    private final Machine machine;
    private final Group group;
    private final List<Scope> due;
    private final Rewriter rewriter;
    private final Renewals renewals;
    private final List<Step> steps;
    private @Nullable Error failure;

    Repetition(Machine machine, Group group, List<Scope> due, Rewriter rewriter) {
        this.machine = machine;
        this.group = group;
        this.due = due;
        this.rewriter = rewriter;
        this.renewals = Renewals.of(machine, rewriter);
        this.steps = machine.apart(() -> Internals.call(() -> group.steps(rewriter)));
    }

    /** Returns what the JVM would have thrown, if the simulated network has failed a statement. The rest still run, for other hosts. */
    @Nullable
    Error run() {
        if (group.origin == Origin.LIBRARY
                && OutsideChanges.of(machine).setUp().libraryCalls().callsStaticSetterOf(group.owner)) {
            machine.owner()
                    .escaped(
                            "the static settings of " + group.owner.getName()
                                    + ", which the test has made outside, and which a run does not have. Make them in the script");
        }
        machine.withoutSwitches(
                group.origin == Origin.MAIN
                        ? () -> renewals.renew(group.owner, this::runSteps, this::inherit)
                        : this::runSteps);
        return failure;
    }

    private void runSteps() {
        for (Step step : steps) {
            try {
                if (!Collections.disjoint(step.scopes(), due)) {
                    step.run();
                }
            } catch (RuntimeException | LinkageError | AssertionError e) {
                if (failure == null) {
                    failed(step, e);
                }
            }
        }
    }

    /** A library may refuse to register a name twice, as for a metric. Then the real object has to serve, if there is one. */
    private void failed(Step step, Throwable thrown) {
        if (Postponed.in(group.owner).isPending() || isNetworksFault(thrown)) {
            failure = thrown instanceof Error error ? error : new ExceptionInInitializerError(thrown);
            return;
        }
        machine.owner()
                .escaped("static state of " + group.owner.getName()
                        + " that all runs share, because its initialiser cannot run twice (" + thrown + ")");
        for (String field : step.assigned()) {
            Scope scope = group.scopes.getOrDefault(field, Scope.SHARED);
            if (Scope.isRenewed(scope)) {
                Copy.find(machine, group, scope).values.put(field, Copy.REAL);
            }
        }
    }

    private void inherit() {
        if (!Postponed.in(group.owner).isPending()) {
            due.forEach(this::inherit);
        }
    }

    private void inherit(Scope scope) {
        Map<String, @Nullable Object> values = Copy.find(machine, group, scope).values;
        Inheritance inheritance = Inheritance.of(machine, scope, rewriter);
        List<RenewedField> fields = machine.apart(group::renewedFields).stream()
                .filter(field -> field.scope() == scope && !Copy.REAL.equals(values.get(field.name())))
                .toList();
        int before = renewals.changes;
        for (RenewedField each : fields) {
            Runnable adopt = () -> values.put(each.name(), each.applyTo(values.get(each.name()), machine, inheritance));
            adopt.run();
            if (each.isSetting() && !each.field().isFinal()) {
                renewals.follow(() -> each.outside(machine), adopt);
            }
        }
        if (renewals.changes != before) {
            fields.forEach(each -> Inheritance.adoptCount(each.outside(machine), values.get(each.name())));
        }
    }

    private static boolean isNetworksFault(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .anyMatch(cause -> cause instanceof SocketException
                        || cause instanceof SocketTimeoutException
                        || cause instanceof UnknownHostException);
    }
}

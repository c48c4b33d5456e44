package weft.sim.search;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import weft.hub.Outcome;
import weft.sim.machine.HostProcess;
import weft.sim.machine.Machine;

/** The conditions of one run that must always hold, and those that should in some run. */
public final class Conditions {
    /** @param violation made where the condition was given, so that its stack shows that line */
    private record Invariant(BooleanSupplier condition, AssertionError violation) {}

    private record Goal(String name, BooleanSupplier condition) {}

    private final Machine machine;
    private final HostProcess host;
    private final List<Invariant> invariants = new ArrayList<>();
    private final List<Goal> goals = new ArrayList<>();
    private final Map<String, Boolean> reached = new LinkedHashMap<>();
    private @Nullable Throwable failure;
    private boolean ended;

    /** @param host where they are checked */
    public Conditions(Machine machine, HostProcess host) {
        this.machine = machine;
        this.host = host;
    }

    public void always(String name, BooleanSupplier condition) {
        startIfFirst();
        invariants.add(new Invariant(condition, new AssertionError("'" + name + "' does not hold")));
    }

    public void sometimes(String name, BooleanSupplier condition) {
        startIfFirst();
        goals.add(new Goal(name, condition));
        reached.putIfAbsent(name, false);
    }

    /** Checks the script's last step, and throws what any check has found. */
    public void checkLast() throws Exception {
        machine.withoutSwitches(this::check);
        if (failure != null) {
            throw Outcome.rethrow(failure);
        }
    }

    public void end() {
        ended = true;
    }

    /** For each name given to {@link #sometimes}, whether its condition has held. */
    public Map<String, Boolean> reached() {
        return reached;
    }

    private void startIfFirst() {
        if (invariants.isEmpty() && goals.isEmpty()) {
            machine.observe(host, () -> {
                if (check()) {
                    machine.owner().fail(Objects.requireNonNull(failure));
                }
            });
        }
    }

    /** Returns whether it has found a failure. By index, since a check may wait for a lock while more conditions are added. */
    private boolean check() {
        if (ended || failure != null) {
            return false;
        }
        try {
            for (int i = 0; i < goals.size(); i++) {
                Goal goal = goals.get(i);
                if (!reached.getOrDefault(goal.name, false) && goal.condition.getAsBoolean()) {
                    reached.put(goal.name, true);
                }
            }
            for (int i = 0; i < invariants.size(); i++) {
                if (!invariants.get(i).condition.getAsBoolean()) {
                    throw invariants.get(i).violation;
                }
            }
        } catch (RuntimeException | AssertionError found) {
            failure = machine.isInCriticalSection() ? null : found;
        }
        return failure != null;
    }
}

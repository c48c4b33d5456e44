package weft.sim.search;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import weft.hub.Outcome;
import weft.sim.machine.HostProcess;
import weft.sim.machine.Machine;

/** The conditions of one run that must always hold, and those that should in some run. Each has a thread, since it may wait for a lock. */
public final class Conditions {
    private final Machine machine;
    private final HostProcess host;
    /** Each returns whether it is to be made again. */
    private final List<BooleanSupplier> checks = new ArrayList<>();

    private final Map<String, Boolean> reached = new LinkedHashMap<>();
    private @Nullable Throwable failure;
    private boolean ended;

    /** @param host where they are checked */
    public Conditions(Machine machine, HostProcess host) {
        this.machine = machine;
        this.host = host;
    }

    public void always(String name, BooleanSupplier condition) {
        AssertionError violation =
                new AssertionError("'" + name + "' does not hold"); // Its stack shows the caller's line.
        watch(() -> {
            if (!condition.getAsBoolean()) {
                throw violation;
            }
            return true;
        });
    }

    public void sometimes(String name, BooleanSupplier condition) {
        reached.putIfAbsent(name, false);
        watch(() -> {
            if (!reached.getOrDefault(name, false)
                    && condition.getAsBoolean()
                    && !machine.threads().isInCriticalSection()) {
                reached.put(name, true);
            }
            return !reached.getOrDefault(name, false);
        });
    }

    /** Checks the script's last step, and throws what any check has found. */
    public void checkLast() throws Exception {
        machine.withoutSwitches(() -> List.copyOf(checks).forEach(this::make));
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

    private void watch(BooleanSupplier check) {
        checks.add(check);
        machine.threads().observe(host, () -> make(check));
    }

    /** Returns whether to make it again. */
    private boolean make(BooleanSupplier check) {
        try {
            return !ended && failure == null && check.getAsBoolean();
        } catch (RuntimeException | AssertionError found) {
            if (failure == null && !machine.threads().isInCriticalSection()) {
                failure = found;
                machine.owner().fail(found);
            }
            return failure == null;
        }
    }
}

package weft.sim.hooks;

import static weft.sim.rewrite.Hook.Kind.OWN;

import org.jspecify.annotations.Nullable;
import weft.sim.machine.Machine;
import weft.sim.machine.Quarantine;
import weft.sim.rewrite.Hook;
import weft.sim.statics.Plans;
import weft.sim.statics.Replica;
import weft.sim.statics.StaticField;

/** Static fields and static initialisers. */
public final class StaticHooks {
    private StaticHooks() {}

    @Hook(kind = OWN)
    public static void beginInitialiser(@Nullable Machine machine, String className) {
        if (machine != null) {
            machine.initialisers().push(className);
        }
    }

    @Hook(kind = OWN)
    public static void endInitialiser(@Nullable Machine machine) {
        if (machine != null) {
            machine.initialisers().pop();
        }
    }

    @Hook(kind = OWN)
    public static @Nullable Object getStatic(
            @Nullable Machine machine, @Nullable Object real, Class<?> owner, String field) {
        if (machine == null) {
            Quarantine.free(owner);
            return real;
        }
        return machine.isInitialising()
                ? real
                : StaticField.of(machine, owner, field).get(machine, real, Hooks.rewriter());
    }

    @Hook(kind = OWN)
    public static void putStatic(@Nullable Machine machine, @Nullable Object value, Class<?> owner, String field) {
        if (machine != null && !machine.isInitialising()) {
            StaticField.of(machine, owner, field).set(machine, value, Hooks.rewriter());
        } else {
            StaticField.of(machine, owner, field).setReal(value);
        }
    }

    /** What holds the fields of an enum constant of main code. */
    @Hook(kind = OWN)
    public static @Nullable Object stateOf(@Nullable Machine machine, @Nullable Object constant) {
        return machine == null
                        || constant == null
                        || machine.isInitialising()
                        || machine.owner().isScriptsCode(constant.getClass())
                ? constant
                : Replica.of(machine, constant, Hooks.rewriter());
    }

    static void startForInitialiser(Machine machine, Thread thread) {
        for (String className : machine.initialisers()) {
            if (Plans.isPerHost(className)) {
                Quarantine.holdBack(thread, className);
                return;
            }
        }
        Quarantine.startSealed(
                thread, Quarantine.startedBy(machine.initialisers().getFirst()));
    }
}

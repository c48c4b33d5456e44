package weft.sim.hooks;

import static weft.sim.rewrite.Hook.Kind.OWN;

import org.jspecify.annotations.Nullable;
import weft.sim.machine.Machine;
import weft.sim.machine.Quarantine;
import weft.sim.plans.Plans;
import weft.sim.rewrite.Hook;
import weft.sim.statics.Postponed;
import weft.sim.statics.Renewals;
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
        Renewals.countInitialiser();
        if (machine != null) {
            machine.initialisers().pop();
        }
    }

    /** Throws the failure on, unless what has failed can wait. */
    @Hook(kind = OWN)
    public static void failInitialiser(@Nullable Machine machine, Throwable failure, @Nullable Class<?> type)
            throws Throwable {
        try {
            if (machine == null || type == null || !Postponed.recover(machine, type, Hooks.rewriter())) {
                throw failure;
            }
        } finally {
            endInitialiser(machine);
        }
    }

    /** For the constructors and static methods of main code whose initialiser starts work. */
    @Hook(kind = OWN)
    public static void useClass(@Nullable Machine machine, Class<?> type) {
        if (machine == null) {
            Quarantine.free(type);
        } else if (!machine.isInitialising()) {
            StaticField.renewAllIn(machine, type, Hooks.rewriter());
        }
    }

    @Hook(kind = OWN)
    public static @Nullable Object getStatic(
            @Nullable Machine machine, @Nullable Object real, Class<?> owner, String field) {
        if (machine != null && !machine.isInitialising()) {
            return StaticField.of(machine, owner, field).get(machine, real, Hooks.rewriter());
        }
        if (machine == null) {
            Quarantine.free(owner);
        }
        return Postponed.areThereAny() ? StaticField.of(machine, owner, field).getReal(machine, real) : real;
    }

    @Hook(kind = OWN)
    public static void putStatic(@Nullable Machine machine, @Nullable Object value, Class<?> owner, String field) {
        if (machine != null && !machine.isInitialising()) {
            StaticField.of(machine, owner, field).set(machine, value, Hooks.rewriter());
        } else {
            StaticField.of(machine, owner, field).setReal(machine, value);
        }
    }

    /** What holds the changing fields of an enum constant of main code. */
    @Hook(kind = OWN)
    public static @Nullable Object twinOf(@Nullable Machine machine, @Nullable Object holder) {
        if (machine == null && holder instanceof Enum<?> constant) {
            Quarantine.free(constant.getDeclaringClass());
        }
        if (machine == null || machine.isInitialising() || !(holder instanceof Enum<?> constant)) {
            return holder;
        }
        return StaticField.of(machine, constant.getDeclaringClass(), constant.name())
                .get(machine, constant, Hooks.rewriter());
    }

    /** For an enum's constructor. Where that runs again, it returns the real constant. */
    @Hook(kind = OWN)
    public static Object enlistTwin(@Nullable Machine machine, Object made) {
        if (machine == null || machine.isInitialising()) {
            return made;
        }
        Enum<?> twin = (Enum<?>) made;
        StaticField.of(machine, twin.getDeclaringClass(), twin.name()).set(machine, twin, Hooks.rewriter());
        return machine.apart(() -> Enum.valueOf(twin.getDeclaringClass(), twin.name()));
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

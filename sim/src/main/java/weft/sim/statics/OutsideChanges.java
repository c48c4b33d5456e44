package weft.sim.statics;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Machine;
import weft.sim.plans.Effects;
import weft.sim.plans.LoadedCode;
import weft.sim.plans.SetUpCode;

/**
 * Decides for one run what becomes of a change that code outside has made to main code's static state.
 *
 * <pre>
 * the test's set-up, or an initialiser, may have made it   the run has it
 * otherwise, if the set-up has a blind spot                the run has it, and has escaped
 * otherwise                                                it is another test's, and is left out
 * </pre>
 */
final class OutsideChanges {
    private final Machine machine;
    private @Nullable SetUpCode code;

    private OutsideChanges(Machine machine) {
        this.machine = machine;
    }

    static OutsideChanges of(Machine machine) {
        return machine.locals().get(OutsideChanges.class, () -> new OutsideChanges(machine));
    }

    Effects setUp() {
        return code().effects();
    }

    /** For a real value that is not what its initialiser gives. Returns whether the run may have it. */
    boolean admit(Holder holder) {
        Group group = holder.group();
        if (group == null
                || machine.apart(() -> holder.mayBeFilledBy(setUp()) || mayBeFilledByInitialiser(holder, group))) {
            return true;
        }
        if (code().blindSpot() == null) {
            machine.owner().leftOut(holder.staticField());
            return false;
        }
        escape(holder, "has changed");
        return true;
    }

    /** For a value that cannot be compared with the run's own, since it is a library's object or has come from a clock. */
    void noteIfFrameworkSets(Holder holder, @Nullable Object real) {
        Group group = holder.group();
        if (group != null
                && !holder.isSetUp()
                && code().blindSpot() != null
                && machine.apart(
                        () -> LoadedCode.startUpBeside(group.owner).anyMatch(startUp -> sets(startUp, holder, real)))) {
            escape(holder, "may have changed");
        }
    }

    private static boolean sets(Effects code, Holder holder, @Nullable Object real) {
        return code.useOf(holder.field()).assigns()
                || (real != null
                        && code.touches(holder.field())
                        && code.libraryCalls().changesObjectsOf(real.getClass()));
    }

    /** As a plug-in lists itself in a registry. */
    private static boolean mayBeFilledByInitialiser(Holder holder, Group group) {
        return Stream.concat(
                        Stream.of(group.firstValues().otherStatements()), LoadedCode.initialisersBeside(group.owner))
                .anyMatch(
                        initialiser -> initialiser.touches(holder.staticField()) && holder.mayBeFilledBy(initialiser));
    }

    private void escape(Holder holder, String verb) {
        machine.owner()
                .escaped(holder.staticField().replace('/', '.') + ", which code outside " + verb
                        + ": another test, or set-up that Weft cannot follow through " + code().blindSpot()
                        + ". Set it or reset it in the test itself");
    }

    private SetUpCode code() {
        if (code == null) {
            code = machine.apart(() -> SetUpCode.of(
                    machine.owner().test().getClass(), machine.owner().callers()));
        }
        return code;
    }
}

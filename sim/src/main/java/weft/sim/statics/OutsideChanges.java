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
 * otherwise, if either has a blind spot                    the run has it, and has escaped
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

    /** Whether the run may have a real value that is not what its initialiser gives. Reports it too. */
    boolean admit(Holder holder) {
        report(holder);
        return mayHave(holder);
    }

    /** For a real value that may well be what its initialiser gives. */
    boolean mayHave(Holder holder) {
        Group group = holder.group();
        return group == null || machine.apart(() -> isExplained(holder, group) || blindSpot(holder, group) != null);
    }

    /** Names a real value that is not what its initialiser gives, unless that is explained. */
    void report(Holder holder) {
        Group group = holder.group();
        if (group == null || machine.apart(() -> isExplained(holder, group))) {
            return;
        }
        String blindSpot = machine.apart(() -> blindSpot(holder, group));
        if (blindSpot == null) {
            machine.owner().leftOut(holder.staticField());
        } else {
            escape(holder, "has changed", blindSpot);
        }
    }

    /** For a value that cannot be compared with the run's own, since it is a library's object or has come from a clock. */
    void noteIfFrameworkSets(Holder holder, @Nullable Object real) {
        Group group = holder.group();
        String blindSpot = code().blindSpot();
        if (group != null
                && !holder.isSetUp()
                && blindSpot != null
                && machine.apart(
                        () -> LoadedCode.startUpBeside(group.owner).anyMatch(startUp -> sets(startUp, holder, real)))) {
            escape(holder, "may have changed", blindSpot);
        }
    }

    private static boolean sets(Effects code, Holder holder, @Nullable Object real) {
        return code.useOf(holder.field()).assigns()
                || (real != null
                        && code.touches(holder.field())
                        && code.libraryCalls().changesObjectsOf(real.getClass()));
    }

    /** An initialiser may list a plug-in in a registry. Its constructors fill the same fields in other objects, so it must use the static one too. */
    private boolean isExplained(Holder holder, Group group) {
        String root = holder.staticField();
        Effects own = ownInitialiser(holder, group);
        return (setUp().usesStaticState() && mayHaveChanged(setUp(), holder))
                || (own.touches(root) && holder.mayBeFilledBy(own))
                || LoadedCode.initialisersBeside(group.owner)
                        .anyMatch(other -> (other.touches(root) || other.usesCollectionBeside(root))
                                && mayHaveChanged(other, holder));
    }

    /** A class's other fields may index or count its collection, so a run must have them all or none. */
    private static boolean mayHaveChanged(Effects code, Holder holder) {
        return holder.mayBeFilledBy(code) || code.usesCollectionBeside(holder.field());
    }

    private @Nullable String blindSpot(Holder holder, Group group) {
        return code().blindSpot() != null
                ? code().blindSpot()
                : Stream.concat(Stream.of(ownInitialiser(holder, group)), LoadedCode.initialisersBeside(group.owner))
                        .flatMap(each -> each.unfinished().stream())
                        .map(type -> "the static initialiser of " + type.replace('/', '.'))
                        .findFirst()
                        .orElse(null);
    }

    private static Effects ownInitialiser(Holder holder, Group group) {
        String field = holder.staticField();
        return group.firstValues().otherEffects(group.renews(field.substring(field.indexOf('.') + 1)));
    }

    private void escape(Holder holder, String verb, String blindSpot) {
        machine.owner()
                .escaped(holder.staticField().replace('/', '.') + ", which code outside " + verb
                        + ": another test, or set-up that Weft cannot follow through " + blindSpot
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

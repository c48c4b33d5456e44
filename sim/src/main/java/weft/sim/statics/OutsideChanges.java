package weft.sim.statics;

import java.util.List;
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
 * the test's set-up, or an initialiser, may have made it          the run has it
 * else, an earlier test may have, and no set-up is hidden         it is left out
 * else, all the tests so far can be read, and none may have       the run has it, since only its set-up remains
 * else                                                            the run has it, and has escaped
 * </pre>
 */
final class OutsideChanges {
    private enum Cause {
        SET_UP,
        OTHER_TEST,
        UNKNOWN
    }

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

    /** Whether the run may have a real value that is not what its initialiser gives. */
    boolean admit(Holder holder) {
        Cause cause = causeOf(holder);
        report(holder, cause);
        return cause != Cause.OTHER_TEST;
    }

    /** For a counter in a registry, which has counted. An initialiser may have listed it, but other code will have done that. */
    boolean admitUsedCounter(Holder holder) {
        Group group = holder.group();
        Cause cause = group == null
                ? Cause.SET_UP
                : machine.apart(() -> isDueToSetUp(holder) ? Cause.SET_UP : causeAmongTests(holder, group));
        report(holder, cause);
        return cause != Cause.OTHER_TEST;
    }

    /** Like {@link #admit}, for a value that may well be what its initialiser gives, and so is not reported. */
    boolean mayHave(Holder holder) {
        return causeOf(holder) != Cause.OTHER_TEST;
    }

    /** Whether the set-up or an initialiser has a way to change that value. */
    boolean mayBeSetUp(Holder holder) {
        Group group = holder.group();
        return group == null
                || code().blindSpot() != null
                || machine.apart(() -> isDueToSetUp(holder) || isDueToInitialiser(holder, group));
    }

    /** A run takes a count over only from set-up that it has seen. So it replays in any case, but may lack set-up that is hidden. */
    void noteDifferentCount(Holder holder) {
        Cause cause = causeOf(holder);
        report(holder, cause == Cause.UNKNOWN && code().blindSpot() == null ? Cause.OTHER_TEST : cause);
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

    private Cause causeOf(Holder holder) {
        Group group = holder.group();
        return group == null ? Cause.SET_UP : machine.apart(() -> causeOf(holder, group));
    }

    private Cause causeOf(Holder holder, Group group) {
        if (isDueToSetUp(holder)) {
            return Cause.SET_UP;
        }
        if (isDueToInitialiser(holder, group)) { // Then there is no telling what a field was, if no run makes it again.
            boolean isOverwritten =
                    !isRenewed(holder, group) && otherTests(group).anyMatch(test -> test.writes(holder.staticField()));
            return isOverwritten ? Cause.UNKNOWN : Cause.SET_UP;
        }
        return causeAmongTests(holder, group);
    }

    private Cause causeAmongTests(Holder holder, Group group) {
        if (code().blindSpot() != null) {
            return Cause.UNKNOWN;
        }
        if (otherTests(group).anyMatch(test -> test.usesStaticState() && mayHaveChanged(test, holder))) {
            return Cause.OTHER_TEST;
        }
        boolean areAllRead = otherTests(group).allMatch(Effects::areComplete)
                && otherTestClasses(group)
                        .allMatch(test -> SetUpCode.of(test, List.of()).blindSpot() == null);
        return areAllRead ? Cause.SET_UP : Cause.UNKNOWN;
    }

    private boolean isDueToSetUp(Holder holder) {
        return setUp().usesStaticState() && mayHaveChanged(setUp(), holder);
    }

    /** An initialiser may list a plug-in in a registry. Its constructors fill the same fields in other objects, so it must use the static one too. */
    private static boolean isDueToInitialiser(Holder holder, Group group) {
        String root = holder.staticField();
        Effects own = group.firstValues().otherEffects(isRenewed(holder, group));
        return (own.touches(root) && holder.mayBeFilledBy(own))
                || LoadedCode.initialisersBeside(group.owner)
                        .anyMatch(other -> (other.touches(root) || other.usesCollectionBeside(root))
                                && mayHaveChanged(other, holder));
    }

    private static boolean isRenewed(Holder holder, Group group) {
        return group.renews(holder.staticField().substring(holder.staticField().indexOf('.') + 1));
    }

    private Stream<Effects> otherTests(Group group) {
        return Stream.concat(
                Stream.of(code().siblings()), otherTestClasses(group).map(LoadedCode::effectsOfTest));
    }

    private Stream<Class<?>> otherTestClasses(Group group) {
        return LoadedCode.begunTestsBeside(group.owner)
                .filter(test -> !code().testClasses().contains(test));
    }

    /** A class's other fields may index or count its collection, so a run must have them all or none. */
    private static boolean mayHaveChanged(Effects code, Holder holder) {
        return holder.mayBeFilledBy(code) || code.usesCollectionBeside(holder.field());
    }

    private void report(Holder holder, Cause cause) {
        if (cause == Cause.OTHER_TEST) {
            machine.owner().leftOut(holder.staticField());
        } else if (cause == Cause.UNKNOWN) {
            escape(holder, "has changed");
        }
    }

    private void escape(Holder holder, String verb) {
        String blindSpot = code().blindSpot();
        machine.owner()
                .escaped(holder.staticField().replace('/', '.') + ", which code outside " + verb
                        + ": another test, or set-up that Weft cannot follow"
                        + (blindSpot == null ? "" : " through " + blindSpot)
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

package weft.sim.statics;

import java.lang.invoke.VarHandle;
import java.lang.reflect.AccessFlag;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
import weft.sim.classes.Outline;
import weft.sim.machine.Machine;
import weft.sim.plans.Effects;
import weft.sim.plans.Effects.Use;
import weft.sim.plans.Footprint;
import weft.sim.plans.Plans;
import weft.sim.plans.Scope;
import weft.sim.plans.Writes;

/**
 * What a renewed static field of main code takes over from the real one.
 *
 * @param isSetting false if the class works the value out itself, or feeds it from a thread
 */
record RenewedField(
        Group group, Outline.Field field, Scope scope, VarHandle real, boolean isSetting, boolean usesClockOrChance) {
    /** Final fields come first, since the others may only point to their objects. */
    static List<RenewedField> allIn(Group group) {
        Outline outline = group.outline();
        Writes writes = Writes.in(Plans.of(group.owner.getClassLoader()).classes(), outline.name());
        List<Footprint> footprints = group.footprints();
        return outline.fields().stream()
                .filter(field -> field.isStatic() && group.renews(field.name()))
                .sorted(Comparator.comparing(field -> !field.isFinal()))
                .map(field -> new RenewedField(
                        group,
                        field,
                        Objects.requireNonNull(group.scopes.get(field.name())),
                        JdkAccess.field(group.owner, field.name()),
                        !writes.computes(field.name())
                                && footprints.stream()
                                        .noneMatch(each -> field.isCollection()
                                                && each.fed().contains(field.name())),
                        footprints.stream()
                                .anyMatch(each -> each.usesClockOrChance()
                                        && (each.written().contains(field.name())
                                                || each.read().contains(field.name())))))
                .toList();
    }

    /** For the first object that the run puts in it. If its class has made that, as it has made the real one, it gets the same settings. */
    void adoptIfLazy(@Nullable Object made, Machine machine, Inheritance inheritance) {
        Use use = inheritance.useOf(Effects.nameOf(group.owner, name()));
        boolean isFilledByItsClass = field.flags().contains(AccessFlag.PRIVATE) || use == Use.ASSIGNS;
        if (!isSetting && !field.isPrimitive() && isFilledByItsClass) {
            machine.withoutSwitches(() ->
                    inheritance.adopt(outside(machine), made, holder(true, use).ofPart(true)));
        }
    }

    String name() {
        return field.name();
    }

    @Nullable
    Object outside(Machine machine) {
        return machine.apart(() -> (Object) real.get());
    }

    /** Returns the field's value for the run. */
    @Nullable
    Object applyTo(@Nullable Object own, Machine machine, Inheritance inheritance) {
        Object outside = outside(machine);
        if (field.isEnumConstant()) {
            if (own != null && outside != null) {
                inheritance.adoptFields(outside, own, holder(true, Use.NONE));
            }
            return own;
        }
        Use use = inheritance.useOf(Effects.nameOf(group.owner, name()));
        if (!field.isFinal() && (usesClockOrChance || scope == Scope.HOST)) {
            OutsideChanges.of(machine).noteIfFrameworkSets(holder(false, use), null);
        }
        if (field.isPrimitive() || outside == null) { // The JVM's own pass may have failed for want of a network.
            if (scope == Scope.RUN && !field.isFinal()) {
                inheritance.noteIfCountsDiffer(outside, own, holder(false, use));
            }
            return use.assigns() ? outside : own;
        }
        if (inheritance.isStampOfSetUp(outside, own, Effects.nameOf(group.owner, name()))) {
            return outside;
        }
        if (!isSetting && !(own == null && field.isCollection()) && !inheritance.isWorkedOutBySetUp(outside, use)) {
            inheritance.noteIfCountsDiffer(outside, own, holder(field.isFinal(), use));
            return !field.isFinal() && inheritance.belongsToTest(outside)
                    ? inheritance.adopt(outside, own, holder(false, use))
                    : own;
        }
        boolean isDrawn = (usesClockOrChance || scope == Scope.HOST)
                && inheritance.shapes().isConstant(own)
                && !use.assigns();
        return inheritance.adopt(outside, own, holder(field.isFinal() || isDrawn, use));
    }

    private Holder holder(boolean isFixed, Use use) {
        return Holder.ofStatic(group, Effects.nameOf(group.owner, name()), isFixed, usesClockOrChance, use);
    }
}

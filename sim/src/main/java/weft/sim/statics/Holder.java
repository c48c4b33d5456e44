package weft.sim.statics;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.sim.plans.Effects;
import weft.sim.plans.Effects.Use;

/**
 * What is known of the field, array or collection that holds a value, and so of why the real value may differ from the run's own.
 *
 * @param group that of the static field where the way to the value begins; or null, inside a copy
 * @param outer what holds the object that this is in; or null, for that static field
 * @param field the nearest one of main code
 * @param isFixed whether the test cannot have replaced the value, as in a final field
 * @param usesClockOrChance whether the initialiser reads a clock or draws a number, so that a difference need not be the test's doing
 * @param use what the test's set-up does with it
 */
record Holder(
        @Nullable Group group,
        @Nullable Holder outer,
        String field,
        boolean isPart,
        boolean isFixed,
        boolean usesClockOrChance,
        Use use) {
    static final Holder COPY = new Holder(null, null, "", false, false, false, Use.NONE);

    static Holder ofStatic(Group group, String field, boolean isFixed, boolean usesClockOrChance, Use use) {
        return new Holder(group, null, field, false, isFixed, usesClockOrChance, use);
    }

    boolean isSetUp() {
        return use != Use.NONE;
    }

    /** For a field that main code declares in the value. */
    Holder ofField(String name, boolean isFieldFixed, Use useOfField) {
        return new Holder(group, this, name, false, isFieldFixed, usesClockOrChance, useOfField);
    }

    /** For an element of the value, or for a field of one of the JDK's holders. */
    Holder ofPart(boolean isPartFixed) {
        return new Holder(group, this, field, true, isPartFixed, usesClockOrChance, isSetUp() ? Use.READS : Use.NONE);
    }

    /** Whether a member that differs from the run's own, and is of its class, is put down to the clock or to chance. */
    boolean hasDrawnMembers() {
        return usesClockOrChance && !isSetUp();
    }

    String staticField() {
        return outer == null ? field : outer.staticField();
    }

    /** Whether that code may have put the value here, or put in any object that it is part of. */
    boolean mayBeFilledBy(Effects code) {
        return Stream.iterate(this, Objects::nonNull, Holder::outer)
                .anyMatch(each -> !each.isFixed && (each.isPart ? code.touches(each.field) : code.writes(each.field)));
    }
}

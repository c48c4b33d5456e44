package weft.sim.statics;

import weft.sim.plans.SetUpCode.Use;

/**
 * What is known of the field, array or collection that holds a value, and so of why the real value may differ from the run's own.
 *
 * @param field the nearest one of main code; or empty, inside a copy
 * @param isFixed whether the test cannot have replaced the value, as in a final field
 * @param usesClockOrChance whether the initialiser reads a clock or draws a number, so that a difference need not be the test's doing
 * @param use what the test's set-up does with it
 */
record Holder(String field, boolean isFixed, boolean usesClockOrChance, Use use) {
    static final Holder COPY = new Holder("", false, false, Use.NONE);

    boolean isSetUp() {
        return use != Use.NONE;
    }

    /** For an element of the value, or for a field of one of the JDK's holders. */
    Holder ofPart(boolean isPartFixed) {
        return new Holder(field, isPartFixed, usesClockOrChance, isSetUp() ? Use.READS : Use.NONE);
    }

    /** Whether a member that differs from the run's own, and is of its class, is put down to the clock or to chance. */
    boolean hasDrawnMembers() {
        return usesClockOrChance && !isSetUp();
    }
}

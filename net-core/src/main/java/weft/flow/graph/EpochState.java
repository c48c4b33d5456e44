package weft.flow.graph;

import org.jspecify.annotations.Nullable;

/** What the scheduler knows of one epoch or subepoch. It is used again for a later one. */
final class EpochState {
    /** Added to a count of inputs once a required one is silent. */
    static final int DOOMED = 1 << 30;

    /** Its inputs are decided, and it waits for a slot or for its turn. */
    static final int HELD = -1;

    /** It is in the ready queue, or has been taken from it. */
    static final int RELEASED = -2;

    static final int EMITTED = -3;
    static final int SILENT = -4;

    private static final EpochState[] NO_CHILDREN = {};

    final int number;

    /** By step: how many of its inputs are undecided, or one of the constants. */
    final int[] states;

    /** By ordered step: how many of the subepochs on the way to it have passed their turn. */
    int @Nullable [] turnsPassed;

    /** By element. */
    private EpochState @Nullable [] @Nullable [] children;

    EpochState root = this;
    EpochState parent = this;
    int source;
    int undecided;
    boolean expired;

    /** The root epochs that have not ended are a ring, in the order of their start. */
    EpochState earlier = this;

    EpochState later = this;

    EpochState(int number, int steps) {
        this.number = number;
        this.states = new int[steps];
    }

    boolean isDecided(int step) {
        return states[step] <= EMITTED;
    }

    EpochState[] children(int element) {
        EpochState[] some = children == null ? null : children[element];
        return some == null ? NO_CHILDREN : some;
    }

    void setChildren(int element, EpochState @Nullable [] some) {
        children = children == null ? new EpochState[states.length][] : children;
        children[element] = some;
    }

    /** Itself, or the ancestor that has that source. */
    EpochState within(int outerSource) {
        return source == outerSource ? this : parent.within(outerSource);
    }
}

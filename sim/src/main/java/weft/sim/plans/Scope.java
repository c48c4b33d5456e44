package weft.sim.plans;

import org.jspecify.annotations.Nullable;

/** Who has a copy of a static field. */
public enum Scope {
    /** Each host, from its start to its crash, as if it were a process. */
    HOST,
    /** Each run, for all its hosts. */
    RUN,
    /** Each run, which begins with the value that the field has outside, or a copy of its object. */
    RUN_FROM_OUTSIDE,
    /** No run, since a handle changes the real field. One that uses it has escaped. */
    SHARED;

    /** Whether the copy gets its value from the initialiser's statements, which run again. */
    public static boolean isRenewed(@Nullable Scope scope) {
        return scope == HOST || scope == RUN;
    }
}

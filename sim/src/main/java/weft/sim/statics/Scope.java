package weft.sim.statics;

/** Who has a copy of a static field. */
enum Scope {
    /** Each host, from its start to its crash, as if it were a process. */
    HOST,
    /** Each run, for all its hosts. */
    RUN,
    /** Each run, which begins with the value that the field has outside, or a clone of its array. */
    RUN_FROM_OUTSIDE,
    /** Nobody, though it can change. A run that uses it has escaped. */
    SHARED
}

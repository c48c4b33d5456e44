package weft.sim.statics;

/** Who has a copy of a static field. */
enum Scope {
    /** Each host, from its start to its crash, as if it were a process. */
    HOST,
    /** Each run, for all its hosts. A collection also gets what has been added to it outside. */
    RUN,
    /** Each run, which begins with the value that the field has outside, and so sees what a test has set. See {@link Replica}. */
    RUN_FROM_OUTSIDE
}

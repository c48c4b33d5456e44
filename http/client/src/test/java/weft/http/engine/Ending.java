package weft.http.engine;

/** What happens to each call of a run. All but the first come at a seeded moment. */
enum Ending {
    COMPLETED,
    /** A tasklet is killed, and a thread is interrupted. */
    KILLED,
    /** By {@code Weft.timeout}. */
    TIMED_OUT,
    /** By the request's own time-out or abort signal. A way that takes no request is killed. */
    ABORTED,
    /** The fetcher is closed. */
    CLOSED,
    /** The caller drops what it was given without closing it, or throws from its handler. */
    ABANDONED
}

package weft;

import org.jspecify.annotations.Nullable;

/**
 * A running piece of blocking code, as {@link Weft#spawn} returns it.
 *
 * @param <T> what the code returns
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public sealed interface Tasklet<T extends @Nullable Object> permits Child {
    /** What a tasklet is doing, or how it has ended. */
    enum State {
        READY,
        RUNNING,
        WAITING,
        PAUSED,
        DONE,
        FAILED,
        KILLED
    }

    /**
     * Waits for the tasklet to end, and returns its result. May switch.
     *
     * @throws Exception what the tasklet threw, unwrapped. It also fails the tasklet's scope, joined or not
     * @throws java.util.concurrent.CancellationException if the tasklet was killed before it had a result
     */
    T join() throws Exception;

    /** Waits for the tasklet to end, in whatever way. May switch. */
    void awaitEnd();

    /**
     * Tells the tasklet to stop: its present wait ends, and so does every later one. One that has not started never
     * does. Works from any thread, does not switch, and does not wait: {@link #awaitEnd} does.
     */
    void kill();

    /**
     * Has the tasklet throw {@code exception}, once, from the Weft call that it waits in or makes next. It may catch
     * that and go on. Any other wait is interrupted, as by a kill; if the tasklet ends before it has thrown the
     * exception, it fails with it. Does nothing to a tasklet that has ended, and does not switch.
     */
    void raise(Throwable exception);

    /**
     * Keeps the tasklet from running until {@link #resume}, a kill or a time-out. What it waits for can still happen, and is
     * kept for it. Switches only if a tasklet pauses itself.
     */
    void pause();

    /** Undoes {@link #pause}. A tasklet that could have run goes to the back of the run queue. Does not switch. */
    void resume();

    /** Names the tasklet and its thread, for reports. Returns this tasklet. */
    Tasklet<T> named(String name);

    /** The name that it was given, or else "tasklet" and a number. */
    String name();

    /** On another thread, the answer may be out of date. */
    State state();

    /** How many turns the hub has given this tasklet. */
    long runCount();

    /** Whether the tasklet has yet to end. Works from any thread. */
    boolean isAlive();
}

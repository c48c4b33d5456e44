package weft;

import org.jspecify.annotations.Nullable;

/**
 * A running piece of blocking code, as {@link Weft#spawn} returns it.
 *
 * @param <T> what the code returns
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public sealed interface Tasklet<T extends @Nullable Object> permits Child {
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

    /** Whether the tasklet has yet to end. Works from any thread. */
    boolean isAlive();
}

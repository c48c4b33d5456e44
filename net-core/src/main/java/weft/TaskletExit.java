package weft;

/**
 * Unwinds a tasklet that has been killed. It is an {@link Error}, so {@code finally} runs and
 * {@code catch (Exception e)} lets it pass. To swallow it does not help: the next wait raises it again.
 */
public final class TaskletExit extends Error {
    private static final long serialVersionUID = 1;

    /** Weft throws these itself. To end a tasklet, call {@link Tasklet#kill}. */
    public TaskletExit() {
        super("The tasklet was killed");
    }
}

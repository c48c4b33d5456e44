package weft;

/** Comes out of {@link Weft#run} when every tasklet waits for another. The message says who waits on what, and where. */
public final class DeadlockException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Weft throws these itself. */
    public DeadlockException(String report) {
        super(report);
    }
}

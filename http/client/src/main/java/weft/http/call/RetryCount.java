package weft.http.call;

/** The attempts that count against a fetch's retries: those since its body last got further. */
public final class RetryCount {
    /** A file that keeps changing, or a server that will not resume, would otherwise be tried for ever. */
    private static final int MOST_RESTARTS = 3;

    private int attempts;
    private int restarts;

    public int attempts() {
        return attempts;
    }

    public void countAttempt() {
        attempts++;
    }

    public void madeProgress() {
        attempts = 0;
    }

    /** The body has to begin again, which costs no retry. */
    public void countRestart() {
        attempts = 0;
        restarts++;
    }

    public boolean isOver(int retries) {
        return attempts > retries || restarts > MOST_RESTARTS;
    }
}

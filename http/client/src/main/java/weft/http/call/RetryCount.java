package weft.http.call;

/** The attempts that count against a fetch's retries: those since its body last got further. */
public final class RetryCount {
    /** A file that keeps changing would otherwise be tried for ever. */
    private static final int MOST_CHANGES = 3;

    private int attempts;
    private int wasted;
    private int changes;
    private boolean sawCodedBody;

    public int attempts() {
        return attempts;
    }

    public void countAttempt() {
        attempts++;
    }

    public void madeProgress() {
        attempts = 0;
    }

    /** The body has to begin again. That costs a retry after all, unless it is because the file has changed. */
    public void countRestart(boolean fileChanged) {
        attempts = 0;
        if (fileChanged) {
            changes++;
        } else {
            wasted++;
        }
    }

    public boolean isOver(int retries) {
        return attempts > retries || wasted > retries || changes > MOST_CHANGES;
    }

    /** Whether an attempt's body was compressed on the way, and so could not be resumed. */
    public boolean sawCodedBody() {
        return sawCodedBody;
    }

    public void noteCodedBody() {
        sawCodedBody = true;
    }
}

package weft.store;

import java.io.IOException;
import weft.http.FailureBoundary;
import weft.http.advice.Explanation;
import weft.store.io.IoErrors;

/** Outputs that are refused, or cannot be written. The message is fit to show. */
public final class StoreException extends RuntimeException implements FailureBoundary.EndsTheRun {
    /** What stands in the way. */
    public enum Reason {
        /** The settings contradict each other, or the files are in the way or are another list's. Nothing was changed. */
        REFUSED,
        /** Writing failed, as on a full disk. What was written is whole, and the job can be resumed. */
        CANNOT_WRITE,
        /** The reader of a pipe has had enough. */
        CLOSED_PIPE
    }

    private static final long serialVersionUID = 1;

    private final Reason reason;
    private final transient Explanation explanation;

    public StoreException(Reason reason, String message) {
        this(reason, Explanation.of(message));
    }

    private StoreException(Reason reason, Explanation explanation) {
        super(explanation.toString());
        this.explanation = explanation;
        this.reason = reason;
    }

    /** The parts are those of an {@link Explanation}. */
    public static StoreException refused(Object... parts) {
        return new StoreException(Reason.REFUSED, Explanation.of(parts));
    }

    public static StoreException cannotRead(Object source, IOException cause) {
        return refused("cannot read " + source + ": " + IoErrors.reason(cause));
    }

    public static StoreException cannotWrite(Object target, IOException cause) {
        return new StoreException(Reason.CANNOT_WRITE, "cannot write " + target + ": " + IoErrors.reason(cause));
    }

    public Reason reason() {
        return reason;
    }

    /** The message, with the settings that it names as data. */
    public Explanation explanation() {
        return explanation;
    }
}

package weft.lists;

import java.io.IOException;
import weft.http.FailureBoundary;
import weft.http.advice.Explanation;
import weft.store.io.IoErrors;

/** A list that cannot be read, or cannot be understood. The message is fit to show, and names the cause. */
public final class ListException extends RuntimeException implements FailureBoundary.EndsTheRun {
    private static final long serialVersionUID = 1;

    private final transient Explanation explanation;

    ListException(String message) {
        this(Explanation.of(message));
    }

    ListException(Explanation explanation) {
        super(explanation.toString());
        this.explanation = explanation;
    }

    ListException(String listName, IOException cause) {
        this("cannot read " + listName + ": " + IoErrors.reason(cause));
        initCause(cause);
    }

    /** The message, with the settings that it names as data. */
    public Explanation explanation() {
        return explanation;
    }
}

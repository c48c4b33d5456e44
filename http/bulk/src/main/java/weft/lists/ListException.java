package weft.lists;

import java.io.IOException;
import weft.http.FailureBoundary;
import weft.store.io.IoErrors;

/** A list that cannot be read, or cannot be understood. The message is fit to show, and names the cause. */
public final class ListException extends RuntimeException implements FailureBoundary.EndsTheRun {
    private static final long serialVersionUID = 1;

    ListException(String message) {
        super(message);
    }

    ListException(String listName, IOException cause) {
        super("cannot read " + listName + ": " + IoErrors.reason(cause), cause);
    }
}

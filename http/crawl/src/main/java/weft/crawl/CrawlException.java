package weft.crawl;

import org.jspecify.annotations.Nullable;
import weft.http.FailureBoundary;
import weft.http.advice.Explanation;

/** A crawl that cannot begin or go on. The message is fit to show, and holds no password. */
public class CrawlException extends RuntimeException implements FailureBoundary.EndsTheRun {
    /** What stands in the way. */
    public enum Reason {
        /** The database cannot be opened, is newer than this Weft, holds another site or needs a secret. It is unchanged. */
        REFUSED,
        /** Another crawler runs on this SQLite file. */
        BUSY,
        /** Reading or writing failed. What was committed is whole, and the crawl can be resumed. */
        STORAGE
    }

    private static final long serialVersionUID = 1;

    private final Reason reason;
    private final transient Explanation explanation;

    public CrawlException(Reason reason, String message) {
        this(reason, message, null);
    }

    @SuppressWarnings("exports") // JSpecify is optional for users.
    public CrawlException(Reason reason, String message, @Nullable Throwable cause) {
        this(reason, Explanation.of(message), cause);
    }

    private CrawlException(Reason reason, Explanation explanation, @Nullable Throwable cause) {
        super(explanation.toString(), cause);
        this.reason = reason;
        this.explanation = explanation;
    }

    /** With the reason {@link Reason#REFUSED}. The parts are those of an {@link Explanation}. */
    public static CrawlException refused(Object... parts) {
        return new CrawlException(Reason.REFUSED, Explanation.of(parts), null);
    }

    public Reason reason() {
        return reason;
    }

    /** The message, with the settings that it names as data. */
    public Explanation explanation() {
        return explanation;
    }
}

package weft.crawl;

import org.jspecify.annotations.Nullable;
import weft.http.FailureBoundary;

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

    public CrawlException(Reason reason, String message) {
        this(reason, message, null);
    }

    @SuppressWarnings("exports") // JSpecify is optional for users.
    public CrawlException(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    /** With the reason {@link Reason#REFUSED}. */
    public static CrawlException refused(String message) {
        return new CrawlException(Reason.REFUSED, message);
    }

    public Reason reason() {
        return reason;
    }
}

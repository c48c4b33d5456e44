package weft.crawl;

import org.jspecify.annotations.Nullable;

/** A crawl that cannot begin or go on. The message is fit to show, and holds no password. */
public final class CrawlException extends RuntimeException {
    /** What stands in the way. */
    public enum Reason {
        /** The database cannot be opened, is not one of this version's, or holds another site. It is unchanged. */
        REFUSED,
        /** Another crawler runs on this SQLite file. */
        BUSY,
        /** Reading or writing failed. What was committed is whole, and the crawl can be resumed. */
        STORAGE
    }

    private static final long serialVersionUID = 1;

    private final Reason reason;

    CrawlException(Reason reason, String message) {
        this(reason, message, null);
    }

    CrawlException(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    static CrawlException refused(String message) {
        return new CrawlException(Reason.REFUSED, message);
    }

    public Reason reason() {
        return reason;
    }
}

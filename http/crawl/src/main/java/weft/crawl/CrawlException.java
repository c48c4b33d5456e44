package weft.crawl;

import org.jspecify.annotations.Nullable;
import weft.http.FailureBoundary;

/** A crawl that cannot begin or go on. The message is fit to show, and holds no password. */
public final class CrawlException extends RuntimeException implements FailureBoundary.EndsTheRun {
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
    private boolean aboutOneValue;
    private boolean aboutMissingCrawl;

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

    /** The database works, but cannot hold something that it was given. */
    static CrawlException valueRefused(String message, Throwable cause) {
        CrawlException failure = new CrawlException(Reason.STORAGE, message, cause);
        failure.aboutOneValue = true;
        return failure;
    }

    static CrawlException missing(Object database) {
        CrawlException failure = refused("there is no crawl in " + database);
        failure.aboutMissingCrawl = true;
        return failure;
    }

    boolean isAboutMissingCrawl() {
        return aboutMissingCrawl;
    }

    boolean isAboutOneValue() {
        return aboutOneValue;
    }

    public Reason reason() {
        return reason;
    }
}

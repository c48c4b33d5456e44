package weft.crawl.sql;

import weft.crawl.CrawlException;

/** The database works, but cannot hold something that it was given. */
public final class ValueRefusedException extends CrawlException {
    private static final long serialVersionUID = 1;

    public ValueRefusedException(String message, Throwable cause) {
        super(Reason.STORAGE, message, cause);
    }
}

package weft.crawl.sql;

import weft.crawl.CrawlException;

/** No crawl has been begun in the database. */
public final class MissingCrawlException extends CrawlException {
    private static final long serialVersionUID = 1;

    public MissingCrawlException(Object database) {
        super(Reason.REFUSED, "there is no crawl in " + database);
    }
}

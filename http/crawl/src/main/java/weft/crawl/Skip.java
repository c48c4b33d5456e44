package weft.crawl;

import java.util.Locale;

/** Why a URL was not fetched, or its page not stored. {@link #toString} gives the name that databases hold. */
public enum Skip {
    /** It is on none of the crawl's sites, or redirects away from them. */
    OFF_SITE,
    /** It is outside the folders of the seeds, to which the crawl keeps. */
    PARENT,
    /** It is more links away from a seed than the depth allows. */
    DEPTH,
    /** An exclude pattern matches it, or none of the include patterns does. */
    EXCLUDED,
    /** Neither a list pattern nor a page pattern matches it. */
    UNMATCHED,
    /** robots.txt forbids it. */
    ROBOTS,
    /** It stands for a mail address, which a script puts in its place. */
    MASKED_MAIL,
    /** Every link to it is marked nofollow. */
    NOFOLLOW,
    /** The page asks not to be stored. Its links are followed. */
    NOINDEX,
    /** It is no HTML page, sitemap or feed. */
    NOT_HTML,
    /** The body is over the size limit. */
    TOO_LARGE,
    /** The URL has over 8,000 characters. */
    LONG_URL,
    /** One segment is in its path over 5 times. */
    REPEATED_SEGMENTS,
    /** Its query has over 100 parameters, one name over 20 times, or one name and value over 3 times. */
    REPEATED_PARAMETERS,
    /** Only pages that bring no new text link to it. */
    NO_NEW_TEXT,
    /** Its page has more links than the limit, and it is among the last. */
    TOO_MANY_LINKS;

    static Skip named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

package weft.crawl.rules;

import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import weft.crawl.Skip;
import weft.crawl.read.Link;
import weft.crawl.read.Link.Kind;
import weft.crawl.sql.Sql;
import weft.http.url.Url;

/** Which URLs belong to a crawl, and in which roles. The database holds them, so that every process has the same. */
public final class Rules {
    /** A role's bit: the links of such a URL are followed. */
    public static final int LIST = 1;

    /** A role's bit: its page is stored. */
    public static final int PAGE = 2;

    /** How long a chain of assets may be, in which each loads the next. */
    private static final int DEEPEST_ASSET = 10;

    private final long revision;
    private final Sites sites = new Sites();
    private final UrlPatterns includes;
    private final UrlPatterns excludes;
    private final UrlPatterns listPatterns;
    private final UrlPatterns pagePatterns;
    private final long depth;
    private final long maxPages;
    private final boolean followsRepeats;
    private final boolean obeysNoindex;
    private final boolean obeysNofollow;
    private final Needs needs;
    private final @Nullable Folders folders;

    private Rules(Sql sql, long revision) throws SQLException {
        Settings settings = Settings.load(sql);
        this.revision = revision;
        this.includes = new UrlPatterns(settings.get(Settings.INCLUDE));
        this.excludes = new UrlPatterns(settings.get(Settings.EXCLUDE));
        this.listPatterns = new UrlPatterns(settings.get(Settings.LIST_PATTERN));
        this.pagePatterns = new UrlPatterns(settings.get(Settings.PAGE_PATTERN));
        this.depth = settings.number(Settings.DEPTH, Long.MAX_VALUE);
        this.maxPages = settings.number(Settings.MAX_PAGES, Long.MAX_VALUE);
        this.followsRepeats = settings.has(Settings.FOLLOW_REPEATS);
        this.obeysNoindex = !settings.has(Settings.IGNORE_NOINDEX);
        this.obeysNofollow = !settings.has(Settings.IGNORE_NOFOLLOW);
        this.needs = new Needs(settings);
        this.folders = settings.has(Settings.NO_PARENT) ? Folders.load(sql) : null;
    }

    /** Reads the rules; or only the new sites, if the rest is what the caller knows. */
    public static Rules load(Sql sql, @Nullable Rules known) throws SQLException {
        long revision = sql.number("SELECT revision FROM crawl");
        Rules rules = known != null && known.revision == revision ? known : new Rules(sql, revision);
        rules.sites.catchUp(sql);
        return rules;
    }

    /** Has every crawler read them afresh. A revision is random, so that one that was rolled back never comes again. */
    public static Rules revise(Sql sql) throws SQLException {
        sql.update("UPDATE crawl SET revision = ?", ThreadLocalRandom.current().nextLong());
        return load(sql, null);
    }

    public long revision() {
        return revision;
    }

    public Sites sites() {
        return sites;
    }

    public boolean limitsDepth() {
        return depth != Long.MAX_VALUE;
    }

    public boolean limitsPages() {
        return maxPages != Long.MAX_VALUE;
    }

    public long maxPages() {
        return maxPages;
    }

    public boolean obeysNoindex() {
        return obeysNoindex;
    }

    public boolean obeysNofollow() {
        return obeysNofollow;
    }

    public boolean follows(Link link) {
        return !(link.nofollow() && obeysNofollow);
    }

    public boolean keepsToFolders() {
        return folders != null;
    }

    public Needs needs() {
        return needs;
    }

    public boolean followsRepeats() {
        return followsRepeats;
    }

    /**
     * Returns null if the URL is to be fetched. What the user names always is.
     *
     * @param vouched see {@link Task}
     */
    public @Nullable Skip judge(Url url, Kind kind, boolean vouched, int linksFromSeed) {
        if (kind == Kind.SEED) {
            return null;
        }
        Skip skip = judgeRedirect(url, kind, vouched);
        if (skip != null) {
            return skip;
        }
        if (!kind.isCrawled()) {
            return linksFromSeed > DEEPEST_ASSET ? Skip.DEPTH : null;
        }
        if (roles(url, kind) == 0) {
            return Skip.UNMATCHED;
        }
        return linksFromSeed > depth ? Skip.DEPTH : null;
    }

    /** Where a redirect leads takes the roles of where it began. */
    public @Nullable Skip judgeRedirect(Url url, Kind kind, boolean vouched) {
        Skip outside = vouched || !kind.isCrawled() ? null : boundaryBefore(url, kind);
        if (outside != null) {
            return outside;
        }
        String text = url.toString();
        Skip trap = Traps.in(url, text);
        if (trap != null) {
            return trap;
        }
        boolean included = kind != Kind.PLAIN || includes.admit(text);
        return included && !excludes.bar(text) ? null : Skip.EXCLUDED;
    }

    /** Which edge of the crawl the URL is beyond; or null if it is within. */
    public @Nullable Skip boundaryBefore(Url url, Kind kind) {
        if (!sites.contains(url)) {
            return Skip.OFF_SITE;
        }
        return folders == null || kind.outranks(Kind.PLAIN) || folders.contain(url) ? null : Skip.PARENT;
    }

    /** The link as an asset or as one to test, if it is wanted so, whether or not the crawl goes on through it. */
    public @Nullable Link needIn(Link link) {
        if (link.kind() == Kind.ASSET) {
            return needs.includeAsset(link.url()) ? link : null;
        }
        if (follows(link) && needs.isFile(link.url())) {
            return link.as(Kind.ASSET);
        }
        return needs.checksLinks() && boundaryBefore(link.url(), link.kind()) != null ? link.as(Kind.OUTSIDE) : null;
    }

    public int roles(Url url, Kind kind) {
        if (!kind.isCrawled()) {
            return 0;
        }
        String text = url.toString();
        return (kind != Kind.PLAIN || listPatterns.admit(text) ? LIST : 0) | (pagePatterns.admit(text) ? PAGE : 0);
    }
}

package weft.crawl;

import java.sql.SQLException;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.crawl.read.Link.Kind;
import weft.http.url.Url;

/** Which URLs belong to a crawl, and in which roles. The database holds them, so that every process has the same. */
final class Rules {
    /** A role's bit: the links of such a URL are followed. */
    static final int LIST = 1;

    /** A role's bit: its page is stored. */
    static final int PAGE = 2;

    /** Databases hold the names. */
    enum Name {
        SITE,
        DEPTH,
        MAX_PAGES,
        INCLUDE,
        EXCLUDE,
        LIST_PATTERN,
        PAGE_PATTERN,
        FOLLOW_REPEATS
    }

    private final Map<Name, Set<String>> entries;
    private final long revision;
    private final List<Pattern> includes;
    private final List<Pattern> excludes;
    private final List<Pattern> listPatterns;
    private final List<Pattern> pagePatterns;
    private final long depth;
    private final long maxPages;

    Rules(Map<Name, Set<String>> entries, long revision) {
        this.entries = Map.copyOf(entries);
        this.revision = revision;
        this.includes = patterns(Name.INCLUDE);
        this.excludes = patterns(Name.EXCLUDE);
        this.listPatterns = patterns(Name.LIST_PATTERN);
        this.pagePatterns = patterns(Name.PAGE_PATTERN);
        this.depth = limit(Name.DEPTH);
        this.maxPages = limit(Name.MAX_PAGES);
    }

    /** Reads the rules, unless they are those that the caller knows. */
    static Rules load(Sql sql, @Nullable Rules known) throws SQLException {
        long revision = sql.number("SELECT revision FROM crawl");
        if (known != null && known.revision == revision) {
            return known;
        }
        Map<Name, Set<String>> entries = new EnumMap<>(Name.class);
        sql.forEach(
                "SELECT name, value FROM rule",
                row -> entries.computeIfAbsent(Name.valueOf(row.getString(1)), _ -> new HashSet<>())
                        .add(row.getString(2)));
        return new Rules(entries, revision);
    }

    /** A revision is random, so that one that was rolled back never comes again. */
    static Rules save(Sql sql, Map<Name, Set<String>> entries) throws SQLException {
        Rules rules = new Rules(entries, ThreadLocalRandom.current().nextLong());
        Sql.Batch rows = sql.batch("INSERT INTO rule VALUES (?, ?)");
        entries.forEach((name, values) -> values.forEach(value -> rows.add(name.name(), value)));
        sql.update("DELETE FROM rule");
        rows.run();
        sql.update("UPDATE crawl SET revision = ?", rules.revision);
        return rules;
    }

    Map<Name, Set<String>> entries() {
        return entries;
    }

    long revision() {
        return revision;
    }

    /** Each is a host, with its port unless that is the scheme's own. */
    Set<String> sites() {
        return values(Name.SITE);
    }

    /** The entries, with those sites added. */
    Map<Name, Set<String>> withSites(Collection<String> added) {
        Set<String> sites = new HashSet<>(sites());
        sites.addAll(added);
        Map<Name, Set<String>> wider = new HashMap<>(entries);
        wider.put(Name.SITE, sites);
        return wider;
    }

    boolean limitsDepth() {
        return depth != Long.MAX_VALUE;
    }

    boolean limitsPages() {
        return maxPages != Long.MAX_VALUE;
    }

    long maxPages() {
        return maxPages;
    }

    boolean followsRepeats() {
        return entries.containsKey(Name.FOLLOW_REPEATS);
    }

    /** Returns null if the URL is to be fetched. What the user names always is. */
    @Nullable
    Skip judge(Url url, Kind kind, int linksFromSeed) {
        if (kind == Kind.SEED) {
            return null;
        }
        Skip skip = judgeRedirect(url, kind);
        if (skip != null) {
            return skip;
        }
        if (roles(url, kind) == 0) {
            return Skip.UNMATCHED;
        }
        return linksFromSeed > depth ? Skip.DEPTH : null;
    }

    /** Where a redirect leads takes the roles of where it began, and a seed's may lead to any site. */
    @Nullable
    Skip judgeRedirect(Url url, Kind kind) {
        if (kind != Kind.SEED && !sites().contains(url.authority())) {
            return Skip.OFF_SITE;
        }
        String text = url.toString();
        Skip trap = Traps.in(url, text);
        if (trap != null) {
            return trap;
        }
        boolean included = kind != Kind.PLAIN || allows(includes, text);
        return included && !matches(excludes, text) ? null : Skip.EXCLUDED;
    }

    int roles(Url url, Kind kind) {
        String text = url.toString();
        return (kind != Kind.PLAIN || allows(listPatterns, text) ? LIST : 0) | (allows(pagePatterns, text) ? PAGE : 0);
    }

    private static boolean allows(List<Pattern> patterns, String url) {
        return patterns.isEmpty() || matches(patterns, url);
    }

    private static boolean matches(List<Pattern> patterns, String url) {
        try {
            return !patterns.isEmpty()
                    && patterns.stream()
                            .anyMatch(pattern -> pattern.matcher(url).find());
        } catch (StackOverflowError _) {
            return false; // A pattern such as (a|b)* recurses for each character, and one long link must not end the
            // crawl.
        }
    }

    private Set<String> values(Name name) {
        return entries.getOrDefault(name, Set.of());
    }

    private List<Pattern> patterns(Name name) {
        return values(name).stream().map(Pattern::compile).toList();
    }

    private long limit(Name name) {
        return values(name).stream().mapToLong(Long::parseLong).findAny().orElse(Long.MAX_VALUE);
    }
}

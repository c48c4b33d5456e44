package weft.crawl.read;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.http.text.Encoding;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;

/** Resolves one body's links, and keeps the first of them. Past the limits it only counts, which costs next to nothing. */
public final class LinkList {
    /** No longer text is a URL. */
    static final int LONGEST_HREF = 65_536;

    private static final Pattern SCHEME = Pattern.compile("[\\x00- ]*+([a-zA-Z][a-zA-Z\\d+.-]*+):");
    private static final int MOST_LINKS = 100_000;

    private static final int MOST_FEED_CHARACTERS = 50 << 20;
    private static final int MOST_PAGE_CHARACTERS = 10_000_000;

    /** A long base makes much of little, so a small body gets less: this many characters, and some for each byte. */
    private static final int FIRST_CHARACTERS = 1_000_000;

    private static final int CHARACTERS_PER_BYTE = 30;

    /** The base goes by a number, since it can be long to hash. */
    private record Reference(int baseNumber, String href, Link.Kind kind, boolean nofollow) {}

    private final Url source;
    private final Encoding encoding;
    private final List<Link> kept = new ArrayList<>();

    private final Set<Reference> seen = new HashSet<>();
    private final IdentityHashMap<@Nullable Url, Integer> baseNumbers = new IdentityHashMap<>();
    private long charactersLeft;
    private int linksLeft = MOST_LINKS;
    private @Nullable Url firstLeftOut;
    private int leftOut;

    private LinkList(Url source, long bodyLength, int mostCharacters, Encoding encoding) {
        this.charactersLeft = Math.min(mostCharacters, FIRST_CHARACTERS + CHARACTERS_PER_BYTE * bodyLength);
        this.source = source;
        this.encoding = encoding;
    }

    static LinkList forPage(Url source, long bodyLength, Encoding encoding) {
        return new LinkList(source, bodyLength, MOST_PAGE_CHARACTERS, encoding);
    }

    public static LinkList forFeed(Url source, long bodyLength) {
        return new LinkList(source, bodyLength, MOST_FEED_CHARACTERS, Encoding.UTF_8);
    }

    /** Like {@link #add}, but not if the same was written before. */
    public void addOnce(@Nullable Url base, String href, Link.Kind kind, boolean nofollow) {
        int fragment = href.indexOf('#');
        String target = fragment < 0 ? href : href.substring(0, fragment + 1);
        Reference reference = new Reference(baseNumbers.getOrDefault(base, baseNumbers.size()), target, kind, nofollow);
        if (!seen.contains(reference) && add(base, target, kind, nofollow)) {
            seen.add(reference);
            baseNumbers.putIfAbsent(base, reference.baseNumber);
        }
    }

    /**
     * What is no http or https URL, such as mailto:, is no link to a crawler.
     *
     * @param base null if only an absolute URL will do
     * @return whether it took up room
     */
    boolean add(@Nullable Url base, String href, Link.Kind kind, boolean nofollow) {
        String scheme = schemeOf(href);
        if (!isWeb(scheme) && (base == null || !scheme.isEmpty())) {
            return false;
        }
        if (firstLeftOut != null) {
            leftOut++;
            return false;
        }
        Url target = resolve(base, href).orElse(null);
        linksLeft--;
        charactersLeft -= target == null ? 0 : lengthOf(target);
        if (linksLeft < 0 || charactersLeft < 0) {
            firstLeftOut = target == null ? source : target;
            leftOut++;
            return false;
        }
        if (target != null) {
            kept.add(new Link(target, UrlKey.of(target), kind, nofollow, 0));
        }
        return true;
    }

    /** The base that {@code href} sets, or the outer one if it is invalid. A base takes up room as a link does. */
    @Nullable
    Url rebase(@Nullable Url outer, String href) {
        if (charactersLeft < 0) {
            return outer;
        }
        Url base = resolve(outer, href).orElse(outer);
        charactersLeft -= base == null ? href.length() : lengthOf(base);
        return base;
    }

    /** For a link that is not kept here, but takes up room all the same. */
    Optional<Url> resolveWhileThereIsRoom(@Nullable Url base, String href) {
        Optional<Url> target = charactersLeft < 0 ? Optional.empty() : resolve(base, href);
        charactersLeft -= target.map(LinkList::lengthOf).orElse(0);
        return target;
    }

    /** Dates the links from that index on. */
    void setChangedAt(int from, long millis) {
        kept.subList(from, kept.size()).replaceAll(link -> link.changedAt(millis));
    }

    public List<Link> kept() {
        return kept;
    }

    boolean hasRoom() {
        return charactersLeft >= 0;
    }

    Reading.@Nullable LeftOut leftOut() {
        return firstLeftOut == null ? null : new Reading.LeftOut(leftOut, firstLeftOut);
    }

    private Optional<Url> resolve(@Nullable Url base, String href) {
        if (href.length() > LONGEST_HREF) {
            return Optional.empty();
        }
        int query = href.indexOf('?');
        String encoded = query < 0 ? href : href.substring(0, query) + encoding.encodeQuery(href.substring(query));
        try {
            return Optional.of(base == null ? Url.parse(encoded) : base.resolve(encoded));
        } catch (InvalidUrlException _) {
            return Optional.empty();
        }
    }

    private static int lengthOf(Url url) {
        int query = url.query() == null ? 0 : url.query().length();
        return url.userInfo().length() + url.host().length() + url.path().length() + query;
    }

    static boolean isWeb(String scheme) {
        return scheme.equals("http") || scheme.equals("https");
    }

    /** In lower case; empty for a relative URL. */
    static String schemeOf(String href) {
        if (href.indexOf(':') < 0) {
            return "";
        }
        Matcher scheme = SCHEME.matcher(href);
        return scheme.lookingAt() ? scheme.group(1).toLowerCase(Locale.ROOT) : "";
    }
}

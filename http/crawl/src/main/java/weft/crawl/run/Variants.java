package weft.crawl.run;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weft.crawl.read.Link;
import weft.crawl.read.Reading;
import weft.crawl.read.UrlKey;
import weft.http.url.Url;

/**
 * Ends the endless variants of one page: the sorted and filtered views that name one canonical URL, and the copies under ever new
 * session ids. Sites often name the wrong canonical URL, so a variant is a dead end only if all of its words, and all those in its
 * links, have been in earlier variants of that page. Even then, only its links to further variants are left. Thread-safe.
 */
final class Variants {
    private static final Pattern SESSION_ID = Pattern.compile(
            "(?i)[?&;](?:\\w{0,20}(?:sid|sess(?:ion)?(?:_?id)?)|s|zenid|cftoken)=[\\w,-]{16,}+|/\\(S\\(\\w++\\)\\)");
    private static final Pattern PAGE_NUMBER =
            Pattern.compile("(?i)[?&](?:p|pg|\\w{0,20}page\\w{0,10}|start|offset|from|skip)=\\d++|/page/\\d++");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]++");

    /** A picture is new though each word in its address is not. */
    private static final Pattern ADDRESS = Pattern.compile("[^\\s\\x00]++");

    /** It takes 8 MB. When it is half full it is emptied, which only lets some more variants through. */
    private static final int SLOTS = 1 << 20;

    /** A hash of each word with its family, by open addressing. */
    private long[] seen = new long[0];

    private int count;

    /** Whether a page at that URL may be a variant. It is cheap, unlike {@link #deadEndsIn}. */
    static boolean mayBeOne(Url url, Reading page) {
        return page.html() != null && (canonicalOf(url, page) != null || hasSessionId(url));
    }

    /** Notes the page's words, and returns its links that are not worth following. */
    Set<UrlKey> deadEndsIn(Url url, Reading page) {
        Url canonical = canonicalOf(url, page);
        Set<UrlKey> toVariants = page.links().stream()
                .filter(link -> link.kind() == Link.Kind.PLAIN)
                .filter(link -> canonical == null ? hasSessionId(link.url()) : isOtherView(link.url(), url, canonical))
                .map(Link::key)
                .collect(Collectors.toSet());
        if (toVariants.isEmpty()) {
            return toVariants;
        }

        long family = hashOf(withoutSessionId(canonical == null ? url : canonical), 1);
        boolean anyNew = false;
        for (String part : page.content()) {
            anyNew |= addWords(family, WORD, part);
        }
        anyNew |= addWords(family, ADDRESS, page.content().getLast());
        for (Link link : page.links()) {
            anyNew |= link.kind() != Link.Kind.ASSET && addWords(~family, WORD, withoutSessionId(link.url()));
        }
        return anyNew ? Set.of() : toVariants;
    }

    private static @Nullable Url canonicalOf(Url url, Reading page) {
        Url canonical = page.canonical();
        return canonical != null && !canonical.equals(url) && (url.query() != null || isViewOf(canonical, url))
                ? canonical
                : null;
    }

    /** Another page of the same view is not, since it may lead to more though this one does not. */
    private static boolean isOtherView(Url link, Url page, Url canonical) {
        return (isViewOf(canonical, link)
                        || (link.query() != null && link.path().equals(page.path())))
                && !link.equals(canonical)
                && !unpaged(link).equals(unpaged(page));
    }

    /** As {@code /list?sort=price} and {@code /list/red} are of {@code /list}. */
    private static boolean isViewOf(Url canonical, Url url) {
        String path = canonical.path();
        return url.path().equals(path)
                || (path.length() > 1 && (url.path() + "/").startsWith(path.endsWith("/") ? path : path + "/"));
    }

    private static boolean hasSessionId(Url url) {
        return (url.query() != null || url.path().contains(";") || url.path().contains("("))
                && SESSION_ID.matcher(url.toString()).find();
    }

    private static String withoutSessionId(Url url) {
        return SESSION_ID.matcher(url.toString()).replaceAll("");
    }

    private static String unpaged(Url url) {
        return PAGE_NUMBER.matcher(url.toString()).replaceAll("").replace('?', '&');
    }

    /** Returns whether any was new. */
    private synchronized boolean addWords(long family, Pattern words, String text) {
        boolean anyNew = false;
        for (Matcher word = words.matcher(text); word.find(); ) {
            anyNew |= add(hashOf(word.group(), family) | 1);
        }
        return anyNew;
    }

    private boolean add(long hash) {
        if (count >= seen.length / 2) {
            seen = new long[SLOTS];
            count = 0;
        }
        int slot = (int) (hash >>> 32) & (SLOTS - 1);
        while (seen[slot] != 0 && seen[slot] != hash) {
            slot = (slot + 1) & (SLOTS - 1);
        }
        boolean isNew = seen[slot] == 0;
        seen[slot] = hash;
        count += isNew ? 1 : 0;
        return isNew;
    }

    private static long hashOf(String text, long seed) {
        long hash = seed;
        for (int i = 0; i < text.length(); i++) {
            hash = (Long.rotateLeft(hash, 31) ^ text.charAt(i)) * 0x9E3779B97F4A7C15L;
        }
        return hash;
    }
}

package weft.http.cookie;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedCollection;
import java.util.SequencedMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpDateTime;
import weft.http.url.Url;
import weft.hub.Hub;

/**
 * Cookies by RFC 6265, thread-safe. The JDK's store and Jetty's both need a {@code URI}, which many real URLs are
 * not, and change the quotes in values.
 */
public final class CookieJar {
    private static final int MOST_COOKIES = 3000;

    /** For a registered name and all below it, so that one site cannot push out the others' cookies. */
    private static final int MOST_PER_SITE = 180;

    private static final int LONGEST_COOKIE = 4096;
    private static final int LONGEST_HEADER = 64 * 1024;

    /** Jetty's parser reads every other two-digit year. */
    private static final Pattern YEAR_70 = Pattern.compile("(?<![\\d:])70(?![\\d:])");

    private record Key(String name, String domain, boolean withSubdomains, String path) {}

    private record Cookie(Key key, String site, String pair, boolean secure, long expiresMillis) {
        boolean goesTo(Url url) {
            return isOnPath(url.path(), key.path)
                    && (url.secure() || !secure)
                    && (key.withSubdomains
                            ? isWithin(url, key.domain)
                            : url.host().equals(key.domain));
        }
    }

    @GuardedBy("this")
    private final SequencedMap<Key, Cookie> cookies = new LinkedHashMap<>();

    /** Ignores a cookie that a browser would. */
    public synchronized void store(Url from, String header) {
        String[] parts = header.split(";", -1);
        String[] pair = parts[0].split("=", 2);
        Map<String, String> attributes = new HashMap<>();
        for (String attribute : List.of(parts).subList(1, parts.length)) {
            String[] halves = attribute.split("=", 2);
            attributes.put(halves[0].trim().toLowerCase(Locale.ROOT), halves.length == 1 ? "" : halves[1].trim());
        }
        String domain =
                attributes.getOrDefault("domain", "").replaceFirst("^\\.", "").toLowerCase(Locale.ROOT);
        boolean secure = attributes.containsKey("secure");
        String site = PublicSuffixes.siteOf(from);
        String name = pair.length == 1 ? "" : pair[0].trim();
        String text = (name.isEmpty() ? "" : name + "=") + pair[pair.length - 1].trim();
        if (text.isEmpty()
                || !meetsPrefix(text, name, attributes)
                || parts[0].length() > LONGEST_COOKIE
                || (secure && !from.secure())
                || (!domain.isEmpty() && !(isWithin(from, domain) && domain.endsWith(site)))) {
            return;
        }
        String path = attributes.getOrDefault("path", "");
        Key key = new Key(
                name,
                domain.isEmpty() ? from.host() : domain,
                !domain.isEmpty() && !PublicSuffixes.isListed(domain),
                path.startsWith("/") && path.length() <= LONGEST_COOKIE ? path : folderOf(from));
        if (!from.secure() && shadowsSecureCookie(key)) {
            return;
        }
        cookies.put(key, new Cookie(key, site, text, secure, expiry(attributes)));
        if (cookies.size() > MOST_PER_SITE) {
            makeRoom(site);
        }
    }

    /** A server relies on these prefixes to know that https, or its own host, has set the cookie. A nameless one could forge them. */
    private static boolean meetsPrefix(String pair, String name, Map<String, String> attributes) {
        boolean forHost = pair.regionMatches(true, 0, "__Host-", 0, "__Host-".length());
        if (!forHost && !pair.regionMatches(true, 0, "__Secure-", 0, "__Secure-".length())) {
            return true;
        }
        return !name.isEmpty()
                && attributes.containsKey("secure")
                && (!forHost
                        || (attributes.getOrDefault("domain", "").isEmpty() && "/".equals(attributes.get("path"))));
    }

    /** Anyone on the way can answer plain http, so it may neither replace a Secure cookie nor be sent in its place. */
    @GuardedBy("this")
    private boolean shadowsSecureCookie(Key key) {
        dropExpired();
        return cookies.values().stream()
                .anyMatch(old -> old.secure
                        && old.key.name.equals(key.name)
                        && (("." + key.domain).endsWith("." + old.key.domain)
                                || old.key.domain.endsWith("." + key.domain))
                        && isOnPath(key.path, old.key.path));
    }

    private static boolean isOnPath(String path, String cookiePath) {
        return path.startsWith(cookiePath)
                && (cookiePath.endsWith("/") || (path + "/").charAt(cookiePath.length()) == '/');
    }

    @GuardedBy("this")
    private void makeRoom(String site) {
        dropExpired();
        List<Cookie> ofSite =
                cookies.values().stream().filter(each -> each.site.equals(site)).toList();
        if (ofSite.size() > MOST_PER_SITE) {
            evictOneOf(ofSite);
        } else if (cookies.size() > MOST_COOKIES) {
            evictOneOf(cookies.sequencedValues());
        }
    }

    /** Secure ones go last, or plain http could push one out and then set its own. */
    @GuardedBy("this")
    private void evictOneOf(SequencedCollection<Cookie> oldestFirst) {
        cookies.remove(
                oldestFirst.stream().filter(each -> !each.secure).findFirst().orElse(oldestFirst.getFirst()).key);
    }

    /** Each as {@code name=value}, those with longer paths first, and no more than a server could take. */
    public synchronized List<String> cookiesFor(Url url) {
        dropExpired();
        AtomicInteger room = new AtomicInteger(LONGEST_HEADER);
        return cookies.values().stream()
                .filter(cookie -> cookie.goesTo(url))
                .sorted(Comparator.comparingInt(cookie -> -cookie.key.path.length()))
                .map(Cookie::pair)
                .takeWhile(pair -> room.addAndGet(-pair.length()) >= 0)
                .toList();
    }

    @GuardedBy("this")
    private void dropExpired() {
        long now = Hub.currentEnvironment().currentTimeMillis();
        cookies.values().removeIf(cookie -> cookie.expiresMillis <= now);
    }

    private static boolean isWithin(Url url, String domain) {
        return url.host().equals(domain)
                || (url.host().endsWith("." + domain) && domain.matches(".+\\..+") && !url.hasLiteralAddress());
    }

    private static String folderOf(Url url) {
        return url.path().substring(0, Math.max(1, url.path().lastIndexOf('/')));
    }

    private static long expiry(Map<String, String> attributes) {
        String seconds = attributes.getOrDefault("max-age", "");
        if (seconds.matches("-?\\d{1,15}")) {
            return Hub.currentEnvironment().currentTimeMillis() + Long.parseLong(seconds) * 1000;
        }
        String date = attributes.get("expires");
        long millis = date == null
                ? -1
                : HttpDateTime.parseToEpoch(YEAR_70.matcher(date).replaceFirst("1970"));
        return millis == -1 ? Long.MAX_VALUE : millis;
    }
}

package weft.http.steps;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weft.http.memory.RecentlyUsed;
import weft.http.url.HostPattern;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;

/** Who is meant to have a fetcher's secret headers. For any thread. */
public final class HeaderHosts {
    /** How a URL is among them. */
    enum Match {
        NONE,
        /** By its origin, so its scheme is as the user wants it. */
        ORIGIN,
        /** By its host's name, with no word on the scheme. */
        HOST,
        /** Only as any host is. */
        WILDCARD
    }

    private static final int MOST_REMEMBERED = 10_000;

    private final Predicate<Url> origins;
    private final Predicate<Url> hosts;
    private final Predicate<Url> anyHost;

    private final Set<String> seenOnHttps =
            Collections.synchronizedSet(Collections.newSetFromMap(new RecentlyUsed<>(MOST_REMEMBERED)));

    private HeaderHosts(Predicate<Url> origins, Predicate<Url> hosts, Predicate<Url> anyHost) {
        this.origins = origins;
        this.hosts = hosts;
        this.anyHost = anyHost;
    }

    /** Each is an origin, a host with or without a port, or "*". */
    public static HeaderHosts named(List<String> names) {
        List<HostPattern> patterns = names.stream().map(HeaderHosts::parse).toList();
        boolean wildcard = names.stream().anyMatch(name -> name.strip().equals("*"));
        return new HeaderHosts(
                url -> patterns.stream().anyMatch(each -> each.hasScheme() && each.covers(url)),
                url -> patterns.stream().anyMatch(each -> each.covers(url)),
                _ -> wildcard);
    }

    /** A test that lets even an impossible host pass names none, and counts as a wildcard. */
    public static HeaderHosts matching(Predicate<String> test) {
        Predicate<Url> passes = url -> test.test(url.host());
        return new HeaderHosts(_ -> false, passes.and(_ -> !test.test("any-host.invalid")), passes);
    }

    /** The origin of the first URL that is fetched. */
    public static HeaderHosts implied() {
        AtomicReference<@Nullable Url> first = new AtomicReference<>();
        return new HeaderHosts(
                url -> first.compareAndSet(null, url)
                        || Objects.requireNonNull(first.get()).sharesSecretsWith(url),
                _ -> false,
                _ -> false);
    }

    /** These, and that URL's origin. */
    public HeaderHosts andOriginOf(Url base) {
        return new HeaderHosts(origins.or(base::sharesSecretsWith), hosts, anyHost);
    }

    Match match(Url url) {
        if (origins.test(url)) {
            return Match.ORIGIN;
        }
        if (hosts.test(url)) {
            return Match.HOST;
        }
        return anyHost.test(url) ? Match.WILDCARD : Match.NONE;
    }

    /** Notes that the secrets go to that URL. */
    void sentTo(Url url) {
        if (url.secure()) {
            seenOnHttps.add(url.host());
        }
    }

    boolean wasSeenOnHttps(Url url) {
        return seenOnHttps.contains(url.host());
    }

    private static HostPattern parse(String name) {
        try {
            return HostPattern.parse(name);
        } catch (InvalidUrlException e) {
            throw new IllegalArgumentException("Not a host: " + e.getMessage(), e);
        }
    }
}

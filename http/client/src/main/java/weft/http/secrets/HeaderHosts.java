package weft.http.secrets;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.url.HostPattern;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;

/**
 * Who gets the secret headers. The wildcard stands for any host that the user asks for, such as a call's URL, a list's row or a
 * crawl's seed, and never for one that a redirect or a link leads to.
 */
public final class HeaderHosts {
    /** Nobody has been named, so the user must ask for only one origin. */
    public static final HeaderHosts UNSET = named(List.of());

    public enum Grant {
        NONE,
        /** A host without a scheme does not permit plain HTTP, except inside the user's own network. */
        UNLESS_IN_CLEAR_ON_THE_INTERNET,
        FULL
    }

    private static final String WILDCARD = "*";

    private final List<String> names;
    private final List<HostPattern> patterns;
    private final @Nullable Predicate<String> hostTest;

    private HeaderHosts(List<String> names, @Nullable Predicate<String> hostTest) {
        this.names = names.stream().map(String::strip).toList();
        this.patterns = this.names.stream()
                .filter(name -> !name.equals(WILDCARD))
                .map(HeaderHosts::parse)
                .toList();
        this.hostTest = hostTest;
    }

    /** Each name is an origin, a host with or without a port, or the wildcard. */
    public static HeaderHosts named(List<String> names) {
        return new HeaderHosts(names, null);
    }

    /** A test such as {@code _ -> true}, which even an invalid host passes, counts as the wildcard {@code *}. */
    public static HeaderHosts matching(Predicate<String> hostTest) {
        return new HeaderHosts(List.of(), hostTest);
    }

    public HeaderHosts andOriginOf(Url url) {
        return new HeaderHosts(
                Stream.concat(names.stream(), Stream.of(url.origin().toString()))
                        .toList(),
                hostTest);
    }

    public boolean isUnset() {
        return equals(UNSET);
    }

    public List<String> names() {
        return names;
    }

    /** With {@code askedFor}, the user has chosen this URL's origin, and not a server. */
    public Grant grantFor(Url url, boolean askedFor) {
        if (patterns.stream().anyMatch(each -> each.hasScheme() && each.covers(url))) {
            return Grant.FULL;
        }
        boolean covered = patterns.stream().anyMatch(each -> each.covers(url))
                || (askedFor && names.contains(WILDCARD))
                || (hostTest != null && hostTest.test(url.host()) && (askedFor || !hostTest.test("any-host.invalid")));
        if (!covered) {
            return Grant.NONE;
        }
        return url.secure() ? Grant.FULL : Grant.UNLESS_IN_CLEAR_ON_THE_INTERNET;
    }

    private static HostPattern parse(String name) {
        try {
            return HostPattern.parse(name);
        } catch (InvalidUrlException e) {
            throw new IllegalArgumentException("Not a host: " + e.getMessage(), e);
        }
    }
}

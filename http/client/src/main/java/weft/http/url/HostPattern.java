package weft.http.url;

import java.util.Optional;

/** A host as users name one: {@code example.com}, {@code example.com:8443} or {@code https://example.com}. */
public record HostPattern(Url url, boolean hasScheme, boolean hasPort) {
    public static HostPattern parse(String name) throws InvalidUrlException {
        boolean hasScheme = name.contains("://");
        return new HostPattern(
                Url.parse(hasScheme ? name : "https://" + name),
                hasScheme,
                name.strip().matches("[^/]*:\\d+/?"));
    }

    /** Empty for a name that is no host, and for {@code *}. */
    public static Optional<HostPattern> tryParse(String name) {
        try {
            return name.strip().equals("*") ? Optional.empty() : Optional.of(parse(name));
        } catch (InvalidUrlException _) {
            return Optional.empty();
        }
    }

    /** One with a scheme covers what {@linkplain Url#sharesSecretsWith shares its secrets}. Any other covers both schemes. */
    public boolean covers(Url other) {
        return hasScheme
                ? url.sharesSecretsWith(other)
                : url.host().equals(other.host()) && (!hasPort || url.port() == other.port());
    }
}

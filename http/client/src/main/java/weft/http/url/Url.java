package weft.http.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An http or https URL, in the form in which it is sent. It has no fragment.
 *
 * @param userInfo {@code user:password}, percent-encoded, or empty. {@link #toString} leaves it out
 * @param host lower-case ASCII; an IPv6 address is in brackets, and in a verbatim URL may have a zone, which is never sent
 * @param query without its question mark
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public record Url(
        boolean secure,
        String userInfo,
        String host,
        int port,
        String path,
        @Nullable String query) {
    private static final Pattern WRITTEN =
            Pattern.compile("(?i)https?://[^/?#\\\\]++(/[!-~&&[^?#]]*+)(?:\\?([!-~&&[^#]]*+))?(?:#.*)?");
    private static final Pattern ZONED = Pattern.compile("(?is)(https?://\\[[\\p{XDigit}:.]++)(%[\\w.-]++)(].*+)");

    /** What two URLs must share to share a connection, or a secret. */
    public record Origin(boolean secure, String host, int port) {
        /** Such as {@code https://example.com:8443}. */
        @Override
        public String toString() {
            return (secure ? "https://" : "http://") + (port == defaultPort(secure) ? host : host + ":" + port);
        }
    }

    public static Url parse(String text) throws InvalidUrlException {
        return new UrlParser(text, UTF_8).parse(null);
    }

    /** Like {@link #parse}, but a path and a query that can go on the wire stay as they are written, dots and quotes too. */
    public static Url parseVerbatim(String text) throws InvalidUrlException {
        Url url;
        try {
            url = parse(text);
        } catch (InvalidUrlException invalid) {
            Matcher zoned = ZONED.matcher(text);
            if (!zoned.matches()) {
                throw invalid;
            }
            return parseVerbatim(zoned.group(1) + zoned.group(3)).inZone(zoned.group(2));
        }
        if (url.endsAsWrittenIn(text)) {
            return url;
        }
        Matcher written = WRITTEN.matcher(text);
        return written.matches()
                ? new Url(url.secure, url.userInfo, url.host, url.port, written.group(1), written.group(2))
                : url;
    }

    /** For a caller that has no use for the reason why a text is no URL. */
    public static Optional<Url> tryParse(String text) {
        try {
            return Optional.of(parse(text));
        } catch (InvalidUrlException _) {
            return Optional.empty();
        }
    }

    /** The host that {@link #parse} would find, at a part of its cost. The rest of the text is not checked. */
    public static Optional<String> hostOf(String text) {
        try {
            return Optional.of(new UrlParser(text, UTF_8).parseHost());
        } catch (InvalidUrlException _) {
            return Optional.empty();
        }
    }

    /** Resolves a link or a redirect. */
    public Url resolve(String reference) throws InvalidUrlException {
        return resolve(reference, UTF_8);
    }

    /** Resolves a link of a page in that charset, in which a browser sends the query. */
    public Url resolve(String reference, Charset pageCharset) throws InvalidUrlException {
        return new UrlParser(reference, pageCharset).parse(this);
    }

    /** Credentials stay within their origin, or go from http to https on the same host. */
    public boolean sharesSecretsWith(Url next) {
        return origin().equals(next.origin()) || (!secure && next.secure && host.equals(next.host));
    }

    public String scheme() {
        return secure ? "https" : "http";
    }

    /** The host, and the port unless it is the scheme's own. */
    public String authority() {
        return port == defaultPort(secure) ? hostWithoutZone() : hostWithoutZone() + ":" + port;
    }

    /** The host as other machines know it. */
    public String hostWithoutZone() {
        int zone = host.startsWith("[") ? host.indexOf('%') : -1;
        return zone < 0 ? host : host.substring(0, zone) + "]";
    }

    public Origin origin() {
        return new Origin(secure, host, port);
    }

    /** The host as the resolver and TLS take it: without brackets or a zone. */
    public String bareHost() {
        return host.startsWith("[") ? host.substring(1, hostWithoutZone().length() - 1) : host;
    }

    public boolean hasLiteralAddress() {
        return host.startsWith("[") || Ipv4.endsInNumber(host);
    }

    /** The value of an Authorization header for {@link #userInfo}. */
    public String basicCredentials() {
        String pair = userInfo.contains(":") ? userInfo : userInfo + ":";
        return "Basic " + Base64.getEncoder().encodeToString(PercentEncoding.decode(pair));
    }

    public Url withUserInfo(String other) {
        return new Url(secure, other, host, port, path, query);
    }

    @Override
    public String toString() {
        return scheme() + "://" + authority() + path + (query == null ? "" : "?" + query);
    }

    static int defaultPort(boolean secure) {
        return secure ? 443 : 80;
    }

    private Url inZone(String zone) {
        return new Url(secure, userInfo, host.replace("]", zone + "]"), port, path, query);
    }

    /** Whether all of the text after the host is this path, which saves the usual URL a regular expression. */
    private boolean endsAsWrittenIn(String text) {
        int pathStart = text.indexOf('/', "https://".length());
        return query == null && path.length() > 1 && pathStart == text.length() - path.length() && text.endsWith(path);
    }
}

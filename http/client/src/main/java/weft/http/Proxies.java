package weft.http;

import java.net.InetAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.util.InetAddressPattern;
import org.jspecify.annotations.Nullable;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;

/** Which proxy a URL goes through, by curl's rules. */
final class Proxies {
    enum Kind {
        HTTP,
        /** We resolve the name. */
        SOCKS5,
        /** The proxy does. */
        SOCKS5H
    }

    record Proxy(Kind kind, Url url) {}

    private static final Pattern FORM = Pattern.compile("(?i)(?:(http|socks5h?)://)?([^/]*?)(:\\d+)?/?");
    private static final Pattern SEPARATORS = Pattern.compile("[,\\s]+");

    private final @Nullable Proxy forHttp;
    private final @Nullable Proxy forHttps;
    private final List<String> exempt;

    /** HTTP_PROXY is not read, since a CGI program's client can set that. */
    Proxies(@Nullable String given, Map<String, String> environment) {
        this.forHttp =
                given != null ? parse(given, "The proxy") : first(environment, "http_proxy", "all_proxy", "ALL_PROXY");
        this.forHttps =
                given != null ? forHttp : first(environment, "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY");
        this.exempt = SEPARATORS
                .splitAsStream(environment.getOrDefault("no_proxy", environment.getOrDefault("NO_PROXY", "")))
                .map(entry -> entry.toLowerCase(Locale.ROOT).replaceAll("^\\*?\\.|\\.$|[\\[\\]]", ""))
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    @Nullable
    Proxy proxyFor(Url url) {
        Proxy proxy = url.secure() ? forHttps : forHttp;
        return proxy == null || exempt.stream().anyMatch(entry -> exempts(entry, url)) ? null : proxy;
    }

    private static boolean exempts(String entry, Url url) {
        String host = url.bareHost().replaceFirst("\\.$", "");
        if (entry.equals("*") || entry.equals(host)) {
            return true;
        }
        if (!url.hasLiteralAddress()) {
            return host.endsWith("." + entry);
        }
        try {
            InetAddress.ofLiteral(entry.split("/", 2)[0]); // Jetty would look a name up.
            return InetAddressPattern.from(entry).test(InetAddress.ofLiteral(host));
        } catch (IllegalArgumentException _) {
            return false;
        }
    }

    private static @Nullable Proxy first(Map<String, String> environment, String... variables) {
        for (String variable : variables) {
            String value = environment.getOrDefault(variable, "");
            if (!value.isBlank()) {
                return parse(value, "The variable " + variable);
            }
        }
        return null;
    }

    /** No message repeats the text, which may hold a password. */
    private static @Nullable Proxy parse(String text, String source) {
        if (text.isBlank()) {
            return null;
        }
        String problem = source + " must have the form [http|socks5|socks5h://][user:password@]host[:port]";
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            throw new IllegalArgumentException(problem);
        }
        try {
            return new Proxy(
                    form.group(1) == null
                            ? Kind.HTTP
                            : Kind.valueOf(form.group(1).toUpperCase(Locale.ROOT)),
                    Url.parse("http://" + form.group(2) + Objects.requireNonNullElse(form.group(3), ":1080")));
        } catch (InvalidUrlException _) {
            throw new IllegalArgumentException(problem);
        }
    }
}

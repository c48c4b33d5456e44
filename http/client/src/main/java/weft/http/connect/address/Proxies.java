package weft.http.connect.address;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;
import weft.sandbox.Sandbox;

/** Which proxy a URL goes through, by curl's rules and then the JVM's. */
public final class Proxies {
    public enum Kind {
        HTTP,
        /** We resolve the name. */
        SOCKS5,
        /** The proxy does. */
        SOCKS5H
    }

    public record Proxy(Kind kind, Url url) {
        /** Whether an authenticator may answer its challenges. */
        public boolean isHttpWithoutPassword() {
            return kind == Kind.HTTP && url.userInfo().isEmpty();
        }
    }

    private static final Pattern FORM = Pattern.compile("(?i)(?:(http|socks5h?)://)?([^/]*?)(:\\d+)?/?");
    private static final Pattern SEPARATORS = Pattern.compile("[,\\s]+");

    /** A proxy, none, or why a variable that names one cannot be used. */
    private record Choice(@Nullable Proxy proxy, @Nullable String problem) {}

    private final Choice forHttp;
    private final Choice forHttps;
    private final boolean chosen;
    private final List<String> exempt;

    /** HTTP_PROXY is not read, since a CGI program's client can set that. An empty variable counts as unset. */
    public Proxies(@Nullable String given, Map<String, String> environment) {
        this.chosen = given != null;
        if (given != null) {
            this.forHttp = new Choice(parse(given, "The proxy"), null);
            this.forHttps = forHttp;
        } else {
            this.forHttp = choose(environment, "http_proxy", "all_proxy", "ALL_PROXY");
            this.forHttps = choose(environment, "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY");
        }
        this.exempt = firstSet(environment, "no_proxy", "NO_PROXY").map(environment::get).stream()
                .flatMap(SEPARATORS::splitAsStream)
                .map(entry -> entry.toLowerCase(Locale.ROOT).replaceAll("^\\*?\\.|\\.$|[\\[\\]]", ""))
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    /** With {@code own}, a request has chosen for itself. */
    public @Nullable Proxy proxyFor(Url url, @Nullable String own) throws FetchException {
        try {
            return own == null ? proxyFor(url) : parse(own, "The request's proxy");
        } catch (IllegalArgumentException e) {
            throw new FetchException(FetchException.Code.PROXY, String.valueOf(e.getMessage()));
        }
    }

    /** Whether the user has named a proxy, or none, on the builder. */
    public boolean isChosen() {
        return chosen;
    }

    /** A variable that cannot be used fails only the URLs that need it. They never go direct instead. */
    private @Nullable Proxy proxyFor(Url url) throws FetchException {
        // A simulation is the same on every machine, whatever that has set.
        if (Sandbox.ofCaller() != null) {
            return chosen ? forHttp.proxy : null;
        }
        if (exempt.stream().anyMatch(entry -> exempts(entry, url))) {
            return null;
        }
        Choice choice = url.secure() ? forHttps : forHttp;
        if (choice.problem != null) {
            throw new FetchException(FetchException.Code.PROXY, choice.problem);
        }
        return choice.proxy != null || chosen ? choice.proxy : proxyOfJvm(url);
    }

    /** An application that has set {@code https.proxyHost} or {@code socksProxyHost} does not expect to be bypassed. */
    private static @Nullable Proxy proxyOfJvm(Url url) throws FetchException {
        ProxySelector selector = ProxySelector.getDefault();
        if (selector == null) {
            return null;
        }
        java.net.Proxy proxy =
                selector.select(originOf(url)).stream().findFirst().orElse(java.net.Proxy.NO_PROXY);
        if (proxy.address() instanceof InetSocketAddress address) {
            String host = address.getHostString();
            return new Proxy(
                    proxy.type() == java.net.Proxy.Type.SOCKS ? Kind.SOCKS5H : Kind.HTTP,
                    Url.tryParse("http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort())
                            .orElseThrow(() -> new FetchException(
                                    FetchException.Code.PROXY, "The JVM's proxy has no valid host")));
        }
        return null;
    }

    private static URI originOf(Url url) throws FetchException {
        try {
            return new URI(url.scheme(), url.authority(), "/", null, null);
        } catch (URISyntaxException e) {
            throw new FetchException(FetchException.Code.INVALID_URL, "The host is not one that Java can route", e);
        }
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
            return AddressRange.parse(entry).contains(AddressRange.bytesOf(InetAddress.ofLiteral(host)));
        } catch (IllegalArgumentException _) {
            return false;
        }
    }

    private static Choice choose(Map<String, String> environment, String... variables) {
        String variable = firstSet(environment, variables).orElse(variables[0]);
        try {
            return new Choice(parse(environment.getOrDefault(variable, ""), "The variable " + variable), null);
        } catch (IllegalArgumentException e) {
            return new Choice(null, e.getMessage());
        }
    }

    private static Optional<String> firstSet(Map<String, String> environment, String... variables) {
        return Stream.of(variables)
                .filter(variable -> !environment.getOrDefault(variable, "").isBlank())
                .findFirst();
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

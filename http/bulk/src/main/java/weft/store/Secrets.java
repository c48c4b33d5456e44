package weft.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.FetcherBuilder;
import weft.http.internal.InternalSettings;
import weft.http.secrets.SecretPolicy;
import weft.store.secrets.Echoes;
import weft.store.secrets.Hiding;
import weft.store.secrets.Passwords;
import weft.store.secrets.QueryKeys;

/** Keeps passwords, secret headers and cookie values out of what is written or shown. */
public final class Secrets {
    /** What stands in the place of a secret. */
    public static final String HIDDEN = Hiding.HIDDEN;

    private static final Pattern USER_INFO_IN_A_FORM = Pattern.compile("\\[user:password@]|\\[user\\[:password]@]");

    /** Their values are ordinary words, which must not be blotted out wherever they occur. */
    private static final Pattern BLAND_HEADERS =
            Pattern.compile("(?i)host|origin|content-type|connection|pragma|priority|te|x-requested-with|(sec|if)-.*");
    /** Between a header's words, and after a cookie's name. */
    private static final Pattern TOKEN_BREAK = Pattern.compile("(^|[ ;,]+)([\\w.-]+=(?=[^=]))?\"?|\"");

    private static final Set<String> URL_HEADERS = Set.of("location", "content-location", "referer");

    /** Null if URLs are kept whole. */
    private final @Nullable QueryKeys keys;

    private final Predicate<String> isSecret;
    private final Set<String> names = new HashSet<>(Set.of("authorization", "proxy-authorization", "cookie"));
    private final Set<String> values = new LinkedHashSet<>();

    Secrets(FetcherBuilder fetcher, @Nullable QueryKeys keys) {
        this.keys = keys;
        SecretPolicy policy = InternalSettings.of(fetcher).secrets();
        this.isSecret = policy.isSecret();
        policy.headers().forEach((name, given) -> given.forEach(value -> add(name, value)));
    }

    /** For the responses of a fetcher with those settings. */
    public static Secrets of(FetcherBuilder fetcher) {
        return new Secrets(fetcher, QueryKeys.USUAL);
    }

    /** Leaves keys in queries, such as {@code ?token=}, as they are. A crawl has to keep its URLs whole to come back to them. */
    public static Secrets keepingUrlsWhole(FetcherBuilder fetcher) {
        return new Secrets(fetcher, null);
    }

    /** A server may repeat the value, in its bytes or as text. */
    private void add(String name, String bytes) {
        names.add(name);
        if (!BLAND_HEADERS.matcher(name).matches()) {
            Stream.of(bytes, new String(bytes.getBytes(ISO_8859_1), UTF_8))
                    .flatMap(TOKEN_BREAK::splitAsStream)
                    .filter(token -> token.length() >= Echoes.SHORTEST_SOUGHT)
                    .forEach(values::add);
        }
    }

    /** Has it hide these too, wherever a server repeats them. */
    public Secrets including(List<String> others) {
        others.stream()
                .filter(value -> value.length() >= Echoes.SHORTEST_SOUGHT)
                .forEach(values::add);
        return this;
    }

    /** For a URL as it was asked for, which has no password. */
    public String hideInUrl(String url) {
        return hideValues(keys != null ? keys.hideInUrl(url) : url);
    }

    /** Hides what a server has repeated of the user's headers. */
    public String hideValues(String text) {
        String shown = text;
        for (String secret : values) {
            shown = Echoes.hide(secret, shown);
        }
        return shown;
    }

    /** For a cell or a message, with URLs anywhere in it. */
    public static String hideInText(String text) {
        return Hiding.inText(text);
    }

    /** For a message to the user, which may show the form that an option takes. */
    public static String hideInMessage(String message) {
        return Stream.of(USER_INFO_IN_A_FORM.splitWithDelimiters(message, -1))
                .map(part -> USER_INFO_IN_A_FORM.matcher(part).matches()
                        ? part
                        : hideInText(part).replaceAll("(?i)(password=)[^&\\s']*", "$1" + HIDDEN))
                .collect(Collectors.joining());
    }

    /** For an argument or a cell that was meant to be a URL, and may be none. */
    public static String hideInBrokenUrl(String text) {
        return QueryKeys.USUAL.hideInUrl(Hiding.inBrokenUrl(text));
    }

    /** The name is in lower case. */
    public String hideInHeader(String name, String value) {
        if (names.contains(name) && !name.matches("content-type|connection")) {
            return HIDDEN;
        }
        if (name.startsWith("set-cookie")) {
            return hideValues(hideInCookie(value));
        }
        String shown = Passwords.hideInText(value);
        if (URL_HEADERS.contains(name)) {
            return hideInUrl(shown);
        }
        return hideValues(keys != null ? keys.hideInText(shown) : shown);
    }

    /** A step may have added one that the fetcher's settings do not show. */
    public String hideInRequestHeader(String name, String value) {
        return isSecret.test(name) && !BLAND_HEADERS.matcher(name).matches() ? HIDDEN : hideInHeader(name, value);
    }

    private static String hideInCookie(String value) {
        int end = value.contains(";") ? value.indexOf(';') : value.length();
        return value.substring(0, value.indexOf('=', 0, end) + 1) + HIDDEN + value.substring(end);
    }
}

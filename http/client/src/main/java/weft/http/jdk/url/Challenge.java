package weft.http.jdk.url;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.Authenticator;
import java.net.InetAddress;
import java.net.PasswordAuthentication;
import java.net.URL;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of the ways to sign in that a 401 offers. Its scheme and its parameters' names are in lower case. */
record Challenge(String scheme, Map<String, String> parameters) {
    /** A parameter, or without a value a scheme. Some servers part them by spaces alone. */
    private static final Pattern WORD = Pattern.compile("([^\\s,=]++)(?:\\s*+=\\s*+(?:\"([^\"]*+)\"?|([^\\s,]*+)))?");

    private static final List<String> STRONGEST_FIRST = List.of("negotiate", "kerberos", "digest", "ntlm", "basic");

    /** The one that the JDK would try first, or null if it knows none. */
    static @Nullable Challenge chosenFrom(List<String> headers) {
        Map<String, Challenge> offered = new HashMap<>();
        for (String header : headers) {
            Map<String, String> parameters = new HashMap<>();
            for (Matcher word = WORD.matcher(header); word.find(); ) {
                String name = word.group(1).toLowerCase(Locale.ROOT);
                String value = word.group(2) != null ? word.group(2) : word.group(3);
                if (value == null) {
                    parameters = new HashMap<>();
                    offered.put(name, new Challenge(name, parameters));
                } else {
                    parameters.putIfAbsent(name, value);
                }
            }
        }
        String preferred = System.getProperty("http.auth.preference", "").toLowerCase(Locale.ROOT);
        return Stream.concat(Stream.of(preferred), STRONGEST_FIRST.stream())
                .map(offered::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Only the JDK's own connection speaks the other schemes. */
    boolean isBasic() {
        return scheme.equals("basic");
    }

    String realm() {
        return parameters.getOrDefault("realm", "");
    }

    /** The value for Authorization, or null if the authenticator has no password. */
    @Nullable
    String askForBasic(Authenticator source, URL url, @Nullable InetAddress address) {
        PasswordAuthentication login = Authenticator.requestPasswordAuthentication(
                source,
                url.getHost(),
                address,
                url.getPort() < 0 ? url.getDefaultPort() : url.getPort(),
                url.getProtocol(),
                realm(),
                scheme,
                url,
                Authenticator.RequestorType.SERVER);
        if (login == null) {
            return null;
        }
        String pair = login.getUserName() + ":" + new String(login.getPassword());
        boolean wantsUtf8 = "utf-8".equalsIgnoreCase(parameters.get("charset"));
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(wantsUtf8 ? UTF_8 : ISO_8859_1));
    }
}

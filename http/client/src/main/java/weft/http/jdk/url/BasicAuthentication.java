package weft.http.jdk.url;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.Authenticator;
import java.net.InetAddress;
import java.net.PasswordAuthentication;
import java.net.URL;
import java.util.Base64;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.http.memory.RecentlyUsed;

/** Answers Basic challenges from an {@link Authenticator}, and remembers where an answer was taken. Thread-safe. */
final class BasicAuthentication {
    private static final Pattern BASIC = Pattern.compile("(?i)(?:^|,)\\s*+basic\\b");
    private static final Pattern STRONGER = Pattern.compile("(?i)(?:^|,)\\s*+(?:digest|ntlm|negotiate|kerberos)\\b");
    private static final Pattern REALM = Pattern.compile("(?i)realm\\s*+=\\s*+(?:\"([^\"]*+)|([^\\s,]*+))");
    private static final Pattern WANTS_UTF_8 = Pattern.compile("(?i)charset\\s*+=\\s*+\"?utf-8");
    private static final int MOST_REMEMBERED = 1000;

    /** @param folder a URL up to the last slash of its path */
    private record Place(Authenticator source, String folder) {}

    private final Map<Place, String> accepted = Collections.synchronizedMap(new RecentlyUsed<>(MOST_REMEMBERED));

    /** Whether the JDK would choose another scheme, which only its own connection speaks. */
    static boolean needsStronger(String challenges) {
        return STRONGER.matcher(challenges).find();
    }

    /** The value for Authorization, or null if there is no Basic challenge or no password. */
    static @Nullable String answer(Authenticator source, URL url, String challenges, @Nullable InetAddress address) {
        Matcher basic = BASIC.matcher(challenges);
        if (!basic.find()) {
            return null;
        }
        Matcher realm = REALM.matcher(challenges);
        String prompt = realm.find(basic.end()) ? Objects.requireNonNullElse(realm.group(1), realm.group(2)) : "";
        int port = url.getPort() < 0 ? url.getDefaultPort() : url.getPort();
        PasswordAuthentication login = Authenticator.requestPasswordAuthentication(
                source,
                url.getHost(),
                address,
                port,
                url.getProtocol(),
                prompt,
                "basic",
                url,
                Authenticator.RequestorType.SERVER);
        if (login == null) {
            return null;
        }
        String pair = login.getUserName() + ":" + new String(login.getPassword());
        return "Basic "
                + Base64.getEncoder()
                        .encodeToString(
                                pair.getBytes(WANTS_UTF_8.matcher(challenges).find() ? UTF_8 : ISO_8859_1));
    }

    /** What was taken in the URL's folder, or in one above it, and so is sent unasked. */
    @Nullable
    String known(Authenticator source, URL url) {
        String path = url.getPath().isEmpty() ? "/" : url.getPath();
        for (int slash = path.lastIndexOf('/'); slash >= 0; slash = path.lastIndexOf('/', slash - 1)) {
            String value = accepted.get(placeOf(source, url, path.substring(0, slash + 1)));
            if (value != null) {
                return value;
            }
        }
        return null;
    }

    void remember(Authenticator source, URL url, String value) {
        String folder = url.getPath().substring(0, url.getPath().lastIndexOf('/') + 1);
        accepted.put(placeOf(source, url, folder.isEmpty() ? "/" : folder), value);
    }

    private static Place placeOf(Authenticator source, URL url, String folder) {
        return new Place(source, url.getProtocol() + "://" + url.getHost() + ":" + url.getPort() + folder);
    }
}

package weft.http.jdk;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.net.Authenticator;
import java.net.URL;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.http.memory.RecentlyUsed;

/** Remembers which of an {@link Authenticator}'s Basic answers each realm took, and where only the JDK can answer. Thread-safe. */
public final class Passwords {
    private static final int MOST_PLACES = 1000;
    private static final int MOST_REALMS = 64;
    private static final Pattern PARENT_SEGMENT = Pattern.compile("(?i)/(?:\\.|%2e){2}");

    private record Server(Authenticator source, String protocol, String host, int port) {
        Server(Authenticator source, URL url) {
            this(
                    source,
                    url.getProtocol(),
                    url.getHost().toLowerCase(Locale.ROOT),
                    url.getPort() < 0 ? url.getDefaultPort() : url.getPort());
        }
    }

    private record Place(Server server, String folder) {}

    /** @param folder the deepest that holds every path at which it was taken */
    private record Login(String credentials, String folder) {}

    @GuardedBy("this")
    private final Map<Server, Map<String, Login>> loginsByRealm = new RecentlyUsed<>(MOST_PLACES);

    @GuardedBy("this")
    private final Map<Place, Boolean> leftToJdk = new RecentlyUsed<>(MOST_PLACES);

    /** The credentials that the server has accepted in the URL's folder, or in the nearest above it. */
    public synchronized @Nullable String sentUnasked(Authenticator source, URL url) {
        if (PARENT_SEGMENT.matcher(url.getPath()).find()) { // It may lead out of the folder.
            return null;
        }
        String folder = folderOf(url.getPath());
        return loginsByRealm.getOrDefault(new Server(source, url), Map.of()).values().stream()
                .filter(login -> folder.startsWith(login.folder))
                .max(Comparator.comparingInt(login -> login.folder.length()))
                .map(Login::credentials)
                .orElse(null);
    }

    /** What the realm has taken before. If that is what it has just refused, it is forgotten. */
    public synchronized @Nullable String ofRealm(
            Authenticator source, URL url, String realm, @Nullable String refused) {
        Map<String, Login> logins = loginsByRealm.get(new Server(source, url));
        Login login = logins == null ? null : logins.get(realm);
        if (logins != null && login != null && login.credentials.equals(refused)) {
            logins.remove(realm);
            return null;
        }
        return login == null ? null : login.credentials;
    }

    public synchronized void remember(Authenticator source, URL url, String realm, String credentials) {
        loginsByRealm
                .computeIfAbsent(new Server(source, url), _ -> new RecentlyUsed<>(MOST_REALMS))
                .merge(
                        realm,
                        new Login(credentials, folderOf(url.getPath())),
                        (old, added) ->
                                new Login(credentials, folderOf(Strings.commonPrefix(old.folder, added.folder))));
    }

    /** The JDK's client knows no realms, and so never sends a password unasked outside the folder that took it. */
    void rememberForFolder(Authenticator source, URL url, String credentials) {
        remember(source, url, folderOf(url.getPath()), credentials);
    }

    /** The JDK signs in unasked where it once has, while a request of ours would only be refused, body and all. */
    public synchronized void setLeftToJdk(Authenticator source, URL url, boolean left) {
        leftToJdk.compute(new Place(new Server(source, url), folderOf(url.getPath())), (_, _) -> left ? true : null);
    }

    public boolean areLeftToJdk(@Nullable Authenticator source, URL url) {
        if (source == null) {
            return false;
        }
        synchronized (this) {
            return leftToJdk.get(new Place(new Server(source, url), folderOf(url.getPath()))) != null;
        }
    }

    private static String folderOf(String path) {
        return path.isEmpty() ? "/" : path.substring(0, path.lastIndexOf('/') + 1);
    }
}

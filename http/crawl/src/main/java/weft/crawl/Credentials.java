package weft.crawl;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedMap;
import java.util.SequencedSet;
import weft.http.Request;
import weft.http.url.Url;

/** Keeps secret headers, and the passwords in seeds, within the seeds' origins. The database never sees them. */
final class Credentials {
    private final SequencedMap<String, SequencedSet<Url>> seedsByHost = new LinkedHashMap<>();

    /** Only those that are given can have a password, and so come first. */
    Credentials(List<Url> given, List<Url> stored) {
        given.forEach(this::addSeed);
        stored.forEach(this::addSeed);
    }

    void addSeed(Url seed) {
        seedsByHost
                .computeIfAbsent(seed.host(), _ -> new LinkedHashSet<>())
                .add(new Url(seed.secure(), seed.userInfo(), seed.host(), seed.port(), "/", null));
    }

    boolean isFirstHost(String host) {
        return !seedsByHost.isEmpty() && seedsByHost.firstEntry().getKey().equals(host);
    }

    Request request(Url url, boolean publicOnly) {
        List<Url> sharing = seedsByHost.getOrDefault(url.host(), new LinkedHashSet<>()).stream()
                .filter(seed -> seed.sharesSecretsWith(url))
                .toList();
        String userInfo = sharing.stream()
                .map(Url::userInfo)
                .filter(each -> !each.isEmpty())
                .findFirst()
                .orElse("");
        String text = url.toString();
        Request request = Request.get(
                userInfo.isEmpty()
                        ? text
                        : url.scheme() + "://" + userInfo + "@" + text.substring(text.indexOf("//") + 2));
        request = sharing.isEmpty() ? request.withoutSecrets() : request;
        return publicOnly ? request.publicOnly() : request;
    }
}

package weft.store.job;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import weft.http.FetcherBuilder;
import weft.http.advice.Explanation;
import weft.http.advice.Setting;
import weft.http.internal.InternalSettings;
import weft.http.secrets.SecretPolicy;
import weft.http.url.HostPattern;
import weft.http.url.Url;
import weft.lists.Rows;
import weft.lists.UrlList;
import weft.store.StoreException;

/** Decides who gets the secret headers of a fetch, from all of its input, so that the order of the rows has no say. */
public final class SecretOrigins {
    private static final Explanation ADVICE = Explanation.of(
            "Name who gets them with ",
            Setting.of("headerHosts"),
            ", or mark a header that is no secret with ",
            Setting.of("harmlessHeader"));

    private SecretOrigins() {}

    /** Settles the builder's header hosts against the list. */
    public static void choose(UrlList list, FetcherBuilder builder) throws InterruptedException {
        SecretPolicy secrets = InternalSettings.of(builder).secrets();
        List<String> named = secrets.hosts().names();
        if (secrets.needsHosts()) {
            if (list.isPipe()) {
                throw StoreException.refused(
                        "there are secret headers, and a piped list cannot be checked for its hosts. ", ADVICE);
            }
            builder.headerHosts(theOnlyOrigin(list.foreseeableRows()));
        } else if (secrets.hasSecrets()
                && named.stream().anyMatch(name -> bareHost(name).isPresent())) {
            builder.headerHosts(httpsWhereListed(named, list.foreseeableRows()));
        }
    }

    /** None if no row has a URL. */
    private static String[] theOnlyOrigin(Rows rows) {
        Set<String> origins = new LinkedHashSet<>();
        forEachUrl(rows, url -> {
            if (origins.add(url.origin().toString()) && origins.size() > 1) {
                throw StoreException.refused(
                        "there are secret headers, and URLs at both " + String.join(" and ", origins) + ". ", ADVICE);
            }
        });
        return origins.toArray(String[]::new);
    }

    /** A bare host that the input has on https gives way to its https origins. */
    private static String[] httpsWhereListed(List<String> named, Rows rows) {
        Set<String> chosen = new LinkedHashSet<>(named);
        Map<String, HostPattern> bare = new HashMap<>();
        named.forEach(name -> bareHost(name).ifPresent(host -> bare.put(name, host)));
        forEachUrl(
                rows,
                url -> bare.forEach((name, host) -> {
                    if (url.secure() && host.covers(url)) {
                        chosen.remove(name);
                        chosen.add(host.url().origin().toString());
                        chosen.add(url.origin().toString());
                    }
                }));
        return chosen.toArray(String[]::new);
    }

    private static Optional<HostPattern> bareHost(String name) {
        return HostPattern.tryParse(name).filter(host -> !host.hasScheme());
    }

    private static void forEachUrl(Rows rows, Consumer<Url> action) {
        try (rows) {
            rows.untilFailure().forEachRemaining(row -> row.parsed().ifPresent(action));
        }
    }
}

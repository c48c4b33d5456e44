package weft.store.job;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import weft.http.FetcherBuilder;
import weft.http.url.HostPattern;
import weft.http.url.Url;
import weft.lists.Rows;
import weft.lists.UrlList;
import weft.store.StoreException;

/** Decides who gets the secret headers of a fetch, from all of its input, so that the order of the rows has no say. */
public final class SecretOrigins {
    private static final String ADVICE =
            "Name who gets them with headerHosts(), or mark a header that is no secret with harmlessHeader()";

    private SecretOrigins() {}

    /** Sets the builder's header hosts, from the list and from those that the user has {@code named}, if any. */
    public static void choose(List<String> named, UrlList list, FetcherBuilder builder) throws InterruptedException {
        if (!named.isEmpty()) {
            boolean needsList = builder.hasSecretHeaders()
                    && named.stream().anyMatch(name -> bareHost(name).isPresent());
            builder.headerHosts(
                    needsList ? httpsWhereListed(named, list.foreseeableRows()) : named.toArray(String[]::new));
        } else if (builder.needsHeaderHosts()) {
            if (list.isPipe()) {
                throw StoreException.refused(
                        "there are secret headers, and a piped list cannot be checked for its hosts. " + ADVICE);
            }
            builder.headerHosts(theOnlyOrigin(list.foreseeableRows()));
        }
    }

    /** None if no row has a URL. */
    private static String[] theOnlyOrigin(Rows rows) {
        Set<String> origins = new LinkedHashSet<>();
        forEachUrl(rows, url -> {
            if (origins.add(url.origin().toString()) && origins.size() > 1) {
                throw StoreException.refused(
                        "there are secret headers, and URLs at both " + String.join(" and ", origins) + ". " + ADVICE);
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

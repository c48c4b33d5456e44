package weft.cli;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import weft.http.FetcherBuilder;
import weft.http.url.Url;

/** Decides who gets the secret headers of a fetch, from all of its input, so that the order of the rows has no say. */
final class SecretOrigins {
    private static final String ADVICE =
            "Name who gets them with --header-host, or mark a header that is no secret with --harmless-header";

    private SecretOrigins() {}

    /** @param named the values of {@code --header-host} */
    static void choose(List<String> named, ListOptions list, FetcherBuilder builder) throws InterruptedException {
        if (!builder.hasSecretHeaders()) {
            return;
        }
        if (!named.isEmpty()) {
            if (named.stream().anyMatch(name -> bareHost(name).isPresent())) {
                builder.headerHosts(httpsWhereListed(named, list.foreseeableRows()));
            }
        } else if (list.isPipe()) {
            throw Failure.badInput(
                    "there are secret headers, and a piped list cannot be checked for its hosts. " + ADVICE);
        } else {
            builder.headerHosts(theOnlyOrigin(list.foreseeableRows()));
        }
    }

    static String of(Url url) {
        return url.scheme() + "://" + url.authority();
    }

    /** None if no row has a URL. */
    private static String[] theOnlyOrigin(Iterator<Row> rows) {
        Set<String> origins = new LinkedHashSet<>();
        forEachUrl(rows, url -> {
            if (origins.add(of(url)) && origins.size() > 1) {
                throw Failure.badInput(
                        "there are secret headers, and URLs at both " + String.join(" and ", origins) + ". " + ADVICE);
            }
        });
        return origins.toArray(String[]::new);
    }

    /** A bare host that the input has on https gives way to its https origins. */
    private static String[] httpsWhereListed(List<String> named, Iterator<Row> rows) {
        Set<String> chosen = new LinkedHashSet<>(named);
        List<BareHost> bare =
                named.stream().flatMap(name -> bareHost(name).stream()).toList();
        forEachUrl(rows, url -> {
            for (BareHost host : bare) {
                if (url.secure() && host.covers(url)) {
                    chosen.remove(host.name);
                    chosen.add(of(host.onHttps));
                    chosen.add(of(url));
                }
            }
        });
        return chosen.toArray(String[]::new);
    }

    private static Optional<BareHost> bareHost(String name) {
        return name.contains("://") || name.strip().equals("*")
                ? Optional.empty()
                : Url.tryParse("https://" + name)
                        .map(url -> new BareHost(name, url, name.strip().matches(".*:\\d+/?")));
    }

    private static void forEachUrl(Iterator<Row> rows, Consumer<Url> action) {
        rows.forEachRemaining(row -> row.parsed().ifPresent(action));
    }

    private record BareHost(String name, Url onHttps, boolean hasPort) {
        boolean covers(Url url) {
            return url.host().equals(onHttps.host()) && (!hasPort || url.port() == onHttps.port());
        }
    }
}

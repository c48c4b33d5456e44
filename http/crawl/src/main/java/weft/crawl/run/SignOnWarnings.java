package weft.crawl.run;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import weft.crawl.Skip;
import weft.crawl.db.Outcome;
import weft.crawl.rules.Credentials;
import weft.http.url.Url;

/** Tells the user of signs that a run is signed out: pages that came without the secrets, or many redirects to one. */
final class SignOnWarnings {
    private static final int MOST_SHOWN = 5;

    /** So many URLs at one path are worth a word, and so are fewer if they are most of the run. */
    private static final int MANY_URLS = 10;

    private static final int SEVERAL_URLS = 3;
    private static final int MOST_PATHS_COUNTED = 2000;

    private final Credentials credentials;
    private final Consumer<String> onNotice;
    private final Set<String> originsShown = new HashSet<>();
    private final Set<String> pathsShown = new HashSet<>();
    private final Map<String, Integer> landings = new HashMap<>();
    private long outcomes;

    SignOnWarnings(Credentials credentials, Consumer<String> onNotice) {
        this.credentials = credentials;
        this.onNotice = onNotice;
    }

    void add(Outcome outcome) {
        outcomes++;
        Url reached = outcome.reached();
        if (outcome instanceof Outcome.Read read
                && read.whyNoPage() != Skip.NOT_HTML
                && credentials.areWithheldFrom(reached, read.fromPublic())) {
            warnOfWithheldSecrets(reached);
        }
        Url asked = outcome.task().url();
        // A query that only came along still names the task's own page.
        boolean keptQuery = reached.query() != null && Objects.equals(reached.query(), asked.query());
        if (!reached.equals(asked) && !keptQuery) {
            countLanding(reached.origin() + reached.path());
        }
    }

    /** At the end of the run. */
    void finish() {
        long enough = Math.clamp(outcomes / 2, SEVERAL_URLS, MANY_URLS);
        landings.forEach((path, urls) -> {
            if (urls >= enough) {
                warnOfLanding(path, urls.toString());
            }
        });
    }

    private void warnOfWithheldSecrets(Url url) {
        String origin = url.origin().toString();
        if (originsShown.size() < MOST_SHOWN && originsShown.add(origin)) {
            onNotice.accept("the secrets are withheld from " + origin + ", so its pages are read signed out. "
                    + credentials.adviceFor(url));
        }
    }

    private void countLanding(String path) {
        if (landings.merge(path, 1, Integer::sum) == MANY_URLS) {
            warnOfLanding(path, MANY_URLS + " or more");
        }
        // The rarest are forgotten, until there is room for as many again.
        if (landings.size() > MOST_PATHS_COUNTED) {
            for (int rare = 1; landings.size() > MOST_PATHS_COUNTED / 2; rare *= 2) {
                int most = rare;
                landings.values().removeIf(urls -> urls <= most);
            }
        }
    }

    private void warnOfLanding(String path, String urls) {
        if (pathsShown.size() < MOST_SHOWN && pathsShown.add(path)) {
            onNotice.accept(urls + " URLs were redirected to " + path + ", which may be a login or an error page");
        }
    }
}

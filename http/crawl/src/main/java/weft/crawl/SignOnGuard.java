package weft.crawl;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import weft.crawl.read.Link;
import weft.crawl.read.UrlKey;
import weft.http.FetchException.Code;
import weft.http.url.Url;

/** Watches one visit's redirects, and objects where a sign-on page could take the place of content. */
final class SignOnGuard {
    private static final Set<Integer> TEMPORARY_REDIRECTS = Set.of(302, 303, 307);

    private final Task task;
    private final Credentials credentials;
    private final Database database;
    private final List<UrlKey> movedForNow = new ArrayList<>();

    SignOnGuard(Task task, Credentials credentials, Database database) {
        this.task = task;
        this.credentials = credentials;
        this.database = database;
    }

    void note(Url asked, int status) {
        if (TEMPORARY_REDIRECTS.contains(status) && credentials.doubtsRedirects()) {
            movedForNow.add(UrlKey.of(asked));
        }
    }

    /** The failure that takes the place of whatever the visit found at its last URL. The next run tries again. */
    Optional<Outcome> objectionTo(Url reached, boolean fromPublic) {
        String why;
        if (seedLostSecrets(reached, fromPublic)) {
            why = "The seed redirects to " + Credentials.originOf(reached) + ", from which the secrets are withheld. "
                    + credentials.adviceFor(reached);
        } else if (displacesStoredPage(reached)) {
            why = "A temporary redirect leads to " + Credentials.originOf(reached) + reached.path()
                    + ", so the stored page is kept. If a secret has expired, renew it."
                    + " If the page has really moved, add --clear secrets for one run";
        } else {
            return Optional.empty();
        }
        return Optional.of(
                new Outcome.Failed(task, reached, 0, Code.BLOCKED.toString(), why, null, fromPublic, List.of()));
    }

    private boolean seedLostSecrets(Url reached, boolean fromPublic) {
        return task.kind() == Link.Kind.SEED
                && !credentials.hasChosenHosts()
                && credentials.areFor(task.url(), task.publicOnly())
                && !credentials.areFor(reached, fromPublic);
    }

    /** That is a page which redirected on the way, or the one at which the task ended last time. */
    private boolean displacesStoredPage(Url reached) {
        if (movedForNow.isEmpty()) {
            return false;
        }
        List<UrlKey> passedOver = new ArrayList<>(movedForNow);
        Task.Validators last = task.validators();
        if (last != null) {
            passedOver.add(last.answeredBy());
        }
        passedOver.removeIf(UrlKey.of(reached)::equals);
        Object[] keys = passedOver.stream().map(UrlKey::bytes).toArray();
        return keys.length > 0
                && database.read(sql ->
                        sql.exists("SELECT 1 FROM page WHERE gone IS NULL AND key IN " + Sql.marks(keys.length), keys));
    }
}

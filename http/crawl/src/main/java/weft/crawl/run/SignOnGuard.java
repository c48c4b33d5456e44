package weft.crawl.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import weft.crawl.db.Database;
import weft.crawl.db.Outcome;
import weft.crawl.db.Task;
import weft.crawl.read.Link;
import weft.crawl.read.UrlKey;
import weft.crawl.rules.Credentials;
import weft.crawl.sql.Compression;
import weft.crawl.sql.Sql;
import weft.http.FetchException.Code;
import weft.http.judge.BodyKind;
import weft.http.judge.Expectation;
import weft.http.judge.SignIn;
import weft.http.url.Url;

/** Watches one visit, and objects where a sign-on page could take the place of content. */
final class SignOnGuard {
    private static final Set<Integer> TEMPORARY_REDIRECTS = Set.of(302, 303, 307);

    /** The most of a stored page that is looked at. */
    private static final int BYTES_JUDGED = 1 << 20;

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
            why = "The seed redirects to " + reached.origin() + ", from which the secrets are withheld. "
                    + credentials.adviceFor(reached);
        } else if (displacesStoredPage(reached)) {
            why = "A temporary redirect leads to " + reached.origin() + reached.path()
                    + ", so the stored page is kept. If a secret has expired, renew it."
                    + " If the page has really moved, clear the setting 'secrets' for one run";
        } else if ((maySignOnAt(reached, fromPublic) && SignIn.isPath(reached) && !SignIn.isPath(task.url()))
                || (hadSecrets() && SignIn.promisesWayBack(reached, task.url()))) {
            why = asksToSignOn(reached, fromPublic);
        } else {
            return Optional.empty();
        }
        return Optional.of(blocked(reached, fromPublic, why));
    }

    /** Like {@link #objectionTo(Url, boolean)}, for the page that has been found there. */
    Optional<Outcome> objectionTo(Url reached, boolean fromPublic, byte[] html) {
        boolean turnedAway = maySignOnAt(reached, fromPublic);
        if (!hadSecrets()
                || !new Expectation(task.url(), "", true, () -> storedAt(reached))
                        .asksToSignIn(reached, turnedAway, html)) {
            return Optional.empty();
        }
        String why = turnedAway
                ? asksToSignOn(reached, fromPublic)
                : "The page asks to sign on. If a secret has expired, renew it. To store that page anyway, clear the setting 'secrets' for one run";
        return Optional.of(blocked(reached, fromPublic, why));
    }

    private boolean hadSecrets() {
        return credentials.doubtsRedirects() && credentials.areFor(task.url(), task.publicOnly());
    }

    BodyKind storedAt(Url url) {
        return database
                .read(sql -> sql.list(
                        "SELECT raw_zstd FROM page WHERE gone IS NULL AND key = ?",
                        row -> Compression.read(row.getBytes(1), raw -> raw.readNBytes(BYTES_JUDGED)),
                        UrlKey.of(url).bytes()))
                .stream()
                .findFirst()
                .map(BodyKind::ofPage)
                .orElse(BodyKind.NOTHING);
    }

    /** A request that had secrets was turned away for now, or was led to where they do not follow. */
    private boolean maySignOnAt(Url reached, boolean fromPublic) {
        return hadSecrets()
                && !reached.equals(task.url())
                && (!movedForNow.isEmpty() || !credentials.areFor(reached, fromPublic));
    }

    private String asksToSignOn(Url reached, boolean fromPublic) {
        return "A redirect leads to the sign-on page " + reached.origin() + reached.path() + ". "
                + "If a secret has expired, renew it"
                + (credentials.areFor(reached, fromPublic) ? "" : ". " + credentials.adviceFor(reached))
                + ". To store that page anyway, clear the setting 'secrets' for one run";
    }

    private Outcome blocked(Url reached, boolean fromPublic, String why) {
        return new Outcome.Failed(task, reached, 0, Code.BLOCKED.toString(), why, null, fromPublic, List.of());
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

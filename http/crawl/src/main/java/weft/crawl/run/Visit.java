package weft.crawl.run;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.crawl.Skip;
import weft.crawl.db.Database;
import weft.crawl.db.Outcome;
import weft.crawl.db.Task;
import weft.crawl.read.Link;
import weft.crawl.read.UrlKey;
import weft.crawl.rules.Credentials;
import weft.crawl.rules.Rules;
import weft.http.Call;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.Fetcher;
import weft.http.Reply;
import weft.http.Request;
import weft.http.ResponseHead;
import weft.http.judge.BodyKind;
import weft.http.judge.Objection;
import weft.http.schedule.HostScheduler;
import weft.http.url.Url;
import weft.sync.Held;

/** One task's fetch. It holds each request, those of redirects too, to the rules and to robots.txt. */
final class Visit implements EscortStep.Escort, AutoCloseable {
    /** For a task that was deferred by some other host, which its robots.txt redirects to. */
    private static final Duration UNKNOWN_PAUSE = Duration.ofMinutes(5);

    /** Where Cloudflare points the links to mail addresses. It answers 404. */
    private static final String MASKED_MAIL = "/cdn-cgi/l/email-protection";

    private static final Pattern COOKIE_WITH_ID = Pattern.compile("\\s*+([^=;]++)=([\\w,-]{16,})");
    private static final int LONGEST_HEADER = 1000;

    /** What all of a run's visits use. */
    record Context(
            Fetcher fetcher, Credentials credentials, RobotsCache robots, HostScheduler scheduler, Database database) {}

    private final Task task;
    private final Rules rules;
    private final Context context;
    private final SignOnGuard guard;
    private final List<Held> hosts = new ArrayList<>();
    private final List<String> newSessionIds = new ArrayList<>();
    private @Nullable Request lastRequest;

    /** Where the request began. It has the secrets that are meant for this URL. */
    private Url start;

    private Url url;
    private boolean fromPublic;
    private boolean conditional;
    private boolean startsAgain;
    private Set<String> robotNames = Set.of();
    private List<Link> sitemaps = List.of();
    private @Nullable Outcome refusal;
    private @Nullable Instant pauseAskedUntil;

    Visit(Task task, Rules rules, Context context) {
        this.task = task;
        this.rules = rules;
        this.context = context;
        this.guard = new SignOnGuard(task, context.credentials, context.database);
        this.start = task.url();
        this.url = task.url();
        this.fromPublic = task.publicOnly();
    }

    /**
     * Holds the task's URL to the rules, for which robots.txt may have to be fetched. Returns whether its host is due.
     *
     * @throws FetchException if the URL is not to be asked for. {@link #outcomeOf} tells why
     */
    boolean prepare() throws FetchException {
        vet(start);
        return context.scheduler.roomAt(start.host(), 0).slots() > 0;
    }

    /** @throws IOException also if a redirect is not to be followed */
    <T> T fetch(Fetcher.BodyHandler<T> handler) throws IOException {
        try {
            return send(handler);
        } catch (FetchException e) {
            if (!startsAgain) {
                throw e;
            }
            start = url;
            return send(handler);
        }
    }

    private <T> T send(Fetcher.BodyHandler<T> handler) throws IOException {
        Request request = context.credentials.request(start, fromPublic);
        return EscortStep.fetch(
                context.fetcher,
                rules.needs().isFile(task.url()) ? request.asPublished().resumable() : request,
                this,
                handler);
    }

    /** Throws if that URL is not to be asked for. */
    private void vet(Url next) throws FetchException {
        url = next;
        boolean first = next.equals(task.url());
        Skip skip = first
                ? rules.judge(next, task.kind(), task.vouched(), task.depth())
                : rules.judgeRedirect(next, task.kind(), task.vouched() || isWantedAnywhere(next));
        if (skip != null || next.path().equals(MASKED_MAIL)) {
            throw refuse(new Outcome.Skipped(task, next, skip == null ? Skip.MASKED_MAIL : skip, 0));
        }
        context.scheduler.checkNotDeferred(next.host());
        hosts.add(context.scheduler.pin(next.host()));
        RobotsCache.Policy policy = context.robots.policyFor(next, first ? task.publicOnly() : fromPublic);
        context.scheduler.checkNotDeferred(next.host());
        switch (policy) {
            case RobotsCache.Unknown(String error, String why) -> {
                Outcome.Failed failed = Outcome.Failed.of(task, error, why);
                throw refuse(error.equals(Code.DEFERRED.toString()) ? deferred(failed) : failed);
            }
            case RobotsCache.Known known -> {
                context.scheduler.slowDown(next.host(), known.file().crawlDelay());
                robotNames = known.robotNames();
                sitemaps = task.kind() == Link.Kind.SEED ? known.file().sitemaps() : List.of();
                if (!known.file().allows(next)) {
                    throw refuse(new Outcome.Skipped(task, next, Skip.ROBOTS, 0));
                }
            }
        }
    }

    /** Whether a redirect may leave the crawl, for the sake of what is at its end. */
    private boolean isWantedAnywhere(Url next) {
        return task.needed() || rules.needs().checksLinks() || rules.needs().isFile(next);
    }

    private FetchException refuse(Outcome outcome) {
        refusal = outcome;
        return new FetchException(Code.BLOCKED, "The crawl does not ask for this URL");
    }

    @Override
    public Call before(Call call, Url next) throws FetchException {
        if (!next.equals(url)) {
            vet(next);
            // As from example.com to www.example.com. To go on without the secrets could bring a sign-on page.
            if (!startsAgain && !start.sharesSecretsWith(next) && context.credentials.areFor(next, fromPublic)) {
                startsAgain = true;
                throw new FetchException(Code.BLOCKED, "This URL is asked for afresh, with its own secrets");
            }
        }
        Request request = call.request();
        lastRequest = request;
        if (rules.needs().any() && !request.headers().containsKey("referer")) {
            request = withHeader(request, "Referer", refererFor(next));
        }
        Task.Validators validators = task.validators();
        conditional = validators != null && validators.answeredBy().equals(UrlKey.of(next));
        if (validators != null && conditional) {
            request = withHeader(request, "If-None-Match", validators.etag());
            request = withHeader(request, "If-Modified-Since", validators.lastModified());
        }
        return call.with(request);
    }

    /** As a browser sends it: whole to the page's own origin, only the origin to others, and nothing from https to http. */
    private @Nullable String refererFor(Url next) {
        Url page = task.foundOn() == null ? null : Url.tryParse(task.foundOn()).orElse(null);
        if (page == null || (page.secure() && !next.secure())) {
            return null;
        }
        String whole = page.toString();
        return page.origin().equals(next.origin()) && whole.length() <= LONGEST_HEADER ? whole : page.origin() + "/";
    }

    @Override
    public void after(Reply reply) {
        guard.note(url, reply.status());
        fromPublic |= reply.isFromPublic();
        pauseAskedUntil = reply.deferredUntil().orElse(null);
        newSessionIds.clear();
        for (String header : reply.headers().getOrDefault("set-cookie", List.of())) {
            Matcher cookie = COOKIE_WITH_ID.matcher(header);
            if (cookie.lookingAt() && !wasSent(cookie.group(1))) {
                newSessionIds.add(cookie.group(2));
            }
        }
    }

    private boolean wasSent(String cookieName) {
        return Objects.requireNonNull(lastRequest).headers().getOrDefault("cookie", List.of()).stream()
                .anyMatch(sent -> sent.contains(cookieName + "="));
    }

    /** The values of the cookies that the last reply has set for the first time, if they could name a session. */
    List<String> newSessionIds() {
        return newSessionIds;
    }

    Task task() {
        return task;
    }

    /** The one that was last asked for. What a seed redirects to is a list page. */
    Link source() {
        return url.equals(task.url())
                ? task.link()
                : Link.to(url, task.kind() == Link.Kind.SEED ? Link.Kind.LIST : task.kind());
    }

    int roles() {
        return rules.roles(task.url(), task.kind()) | rules.roles(url, task.kind());
    }

    /** Whether only a sitemap may be read here, since this is none of the crawl's sites. */
    boolean isOffSite() {
        return task.kind() != Link.Kind.SEED && !rules.sites().contains(url);
    }

    /** Why the crawl does not go on through what a redirect has led to; or null if it may. */
    @Nullable
    Skip boundary() {
        return task.vouched() || !task.kind().isCrawled() || url.equals(task.url())
                ? null
                : rules.boundaryBefore(url, task.kind());
    }

    Rules rules() {
        return rules;
    }

    Task.Validators validatorsOf(ResponseHead head) {
        return new Task.Validators(
                source().key(),
                head.header("ETag").orElse(null),
                head.header("Last-Modified").orElse(null));
    }

    boolean isFromPublic() {
        return fromPublic;
    }

    Set<String> robotNames() {
        return robotNames;
    }

    /** Those of robots.txt count as a seed's links. */
    List<Link> sitemaps() {
        return sitemaps;
    }

    /** The failure that stands in for an answer or a skip, if that may come of being signed out. */
    Optional<Outcome> objection() {
        return guard.objectionTo(url, fromPublic);
    }

    /** Likewise, for the page that it has found. */
    Optional<Outcome> objectionTo(byte[] html) {
        return guard.objectionTo(url, fromPublic, html);
    }

    BodyKind storedPage() {
        return guard.storedAt(url);
    }

    /** Whether the rules or robots.txt ended the visit. */
    boolean wasSkipped() {
        return refusal instanceof Outcome.Skipped;
    }

    Outcome skipped(Skip reason) {
        return new Outcome.Skipped(task, url, reason, roles());
    }

    /** For a response whose body is not wanted. */
    Outcome outcomeOf(ResponseHead head) {
        int status = head.status();
        if (conditional && status == 304) {
            return new Outcome.Unchanged(task, url, fromPublic, sitemaps);
        }
        if (status < 400) {
            return task.kind().isCrawled()
                    ? skipped(Skip.NOT_HTML)
                    : new Outcome.Loaded(task, url, status, 0, fromPublic, null, null, null, List.of(), null);
        }
        Outcome.Failed failed =
                new Outcome.Failed(task, url, status, null, explain(head).orElse(null), null, fromPublic, sitemaps);
        return pauseAskedUntil == null ? failed : failed.deferredUntil(pauseAskedUntil);
    }

    Outcome objectedTo(ResponseHead head, Objection why) {
        return new Outcome.Failed(
                task, url, head.status(), why.kind().toString(), why.message(), null, fromPublic, sitemaps);
    }

    /** For a response that asks for proof of being no robot. */
    Outcome challenged(ResponseHead head) {
        String why = "The server answered " + head.status() + " with a challenge for robots";
        return pauseAskedUntil == null
                ? new Outcome.Failed(task, url, head.status(), "challenge", why, null, fromPublic, sitemaps)
                : outcomeOf(head);
    }

    Outcome outcomeOf(FetchException failure) {
        if (refusal != null) {
            return refusal;
        }
        return switch (failure.code()) {
            case TOO_LARGE -> skipped(Skip.TOO_LARGE);
            case DEFERRED -> deferred(Outcome.Failed.of(task, failure));
            default -> Outcome.Failed.of(task, failure);
        };
    }

    private Outcome deferred(Outcome.Failed failed) {
        return failed.deferredUntil(
                context.scheduler.deferredUntil(url.host()).orElse(Instant.now().plus(UNKNOWN_PAUSE)));
    }

    private Optional<String> explain(ResponseHead head) {
        if (pauseAskedUntil != null) {
            return Optional.of("Status " + head.status() + ": " + url.host() + " wants to be left alone until "
                    + pauseAskedUntil.truncatedTo(ChronoUnit.SECONDS) + " (Retry-After)");
        }
        boolean denied = head.status() == 401 || head.status() == 403;
        boolean withheld =
                head.secretsWithheldFrom().isPresent() || context.credentials.areWithheldFrom(url, fromPublic);
        return denied && withheld
                ? Optional.of("Secrets were withheld from " + url.origin()
                        + ". To send it the headers, name it as a header host, and retry the failed URLs")
                : Optional.empty();
    }

    /** Lets the hosts be forgotten. */
    @Override
    public void close() {
        hosts.forEach(Held::close);
        hosts.clear();
    }

    /** The value came from a server, and may be one that no request can carry. */
    private static Request withHeader(Request request, String name, @Nullable String value) {
        return value == null || value.length() > LONGEST_HEADER || !value.matches("[ -~]+")
                ? request
                : request.header(name, value);
    }
}

package weft.crawl;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.crawl.read.Link;
import weft.crawl.read.UrlKey;
import weft.http.Call;
import weft.http.FetchException;
import weft.http.Reply;
import weft.http.Request;
import weft.http.url.Url;

/** One task's fetch. It holds each request, those of redirects too, to the rules and to robots.txt. */
final class Visit implements Gate.Escort {
    private final Task task;
    private final Rules rules;
    private final Robots robots;
    private Url url;
    private boolean fromPublic;
    private boolean conditional;
    private Robots.@Nullable Known policy;
    private @Nullable Outcome refusal;

    Visit(Task task, Rules rules, Robots robots) {
        this.task = task;
        this.rules = rules;
        this.robots = robots;
        this.url = task.url();
        this.fromPublic = task.publicOnly();
    }

    /** Returns what ends the visit before that URL is asked for, if anything. */
    @Nullable
    Outcome vet(Url next) {
        boolean first = next.equals(task.url());
        Skip skip = first ? rules.judge(next, task.kind(), task.depth()) : rules.judgeRedirect(next, task.kind());
        if (skip != null) {
            return new Outcome.Skipped(task, skip, 0);
        }
        return switch (robots.policyFor(next, first ? task.publicOnly() : fromPublic)) {
            case Robots.Unknown(String error, String why) -> new Outcome.Failed(task, error, why);
            case Robots.Known known -> {
                policy = known;
                yield known.file().allows(next) ? null : new Outcome.Skipped(task, Skip.ROBOTS, 0);
            }
        };
    }

    @Override
    public Call before(Call call, Url next) throws FetchException {
        refusal = next.equals(url) ? null : vet(next);
        if (refusal != null) {
            throw new FetchException(FetchException.Code.BLOCKED, "The crawl does not follow this redirect");
        }
        url = next;
        Task.Validators validators = task.validators();
        conditional = validators != null && validators.answeredBy().equals(UrlKey.of(next));
        if (validators == null || !conditional) {
            return call;
        }
        Request request = withHeader(call.request(), "If-None-Match", validators.etag());
        return call.with(withHeader(request, "If-Modified-Since", validators.lastModified()));
    }

    @Override
    public void after(Reply reply) {
        fromPublic |= reply.isFromPublic();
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

    boolean isFromPublic() {
        return fromPublic;
    }

    boolean isUnchangedBy(int status) {
        return conditional && status == 304;
    }

    /** Why a redirect was not followed, if that ended the fetch. */
    Optional<Outcome> refusal() {
        return Optional.ofNullable(refusal);
    }

    Set<String> robotNames() {
        return Objects.requireNonNull(policy).robotNames();
    }

    /** Those of robots.txt count as a seed's links. */
    List<Link> sitemaps() {
        return task.kind() == Link.Kind.SEED
                ? Objects.requireNonNull(policy).file().sitemaps()
                : List.of();
    }

    /** The value came from a server, and may be one that no request can carry. */
    private static Request withHeader(Request request, String name, @Nullable String value) {
        return value == null || !value.matches("[ -~]{1,1000}") ? request : request.header(name, value);
    }
}

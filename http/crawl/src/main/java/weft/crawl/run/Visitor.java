package weft.crawl.run;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.crawl.Page;
import weft.crawl.Skip;
import weft.crawl.db.Outcome;
import weft.crawl.db.PageRow;
import weft.crawl.db.Task;
import weft.crawl.read.Format;
import weft.crawl.read.Link;
import weft.crawl.read.Reading;
import weft.crawl.read.UrlKey;
import weft.crawl.rules.Rules;
import weft.crawl.rules.Sites;
import weft.http.FailureBoundary;
import weft.http.FetchException;
import weft.http.ResponseHead;
import weft.http.judge.BodyKind;
import weft.http.judge.Challenges;
import weft.http.judge.Expectation;
import weft.http.judge.Objection;
import weft.http.judge.PageStart;
import weft.http.url.Url;

/** Fetches a task's URL, and has its body read off the hub. Whatever that throws is the task's own failure. */
final class Visitor {

    /** The work that is left once the host is no longer needed. */
    interface Rest extends Weft.Computation<Outcome, IOException> {}

    /** With one core, to hand a small page to another thread only adds two switches. */
    private static final boolean ONE_CORE = Runtime.getRuntime().availableProcessors() == 1;

    private static final int QUICK_TO_READ = 32 * 1024;
    private static final int MOST_IDS_SOUGHT = 10;

    private final Visit visit;
    private final Task task;
    private final PageMemory memory;
    private final Copies copies;
    private final Variants variants;
    private final int maxPageSize;

    Visitor(Visit visit, PageMemory memory, Copies copies, Variants variants, int maxPageSize) {
        this.visit = visit;
        this.task = visit.task();
        this.memory = memory;
        this.copies = copies;
        this.variants = variants;
        this.maxPageSize = maxPageSize;
    }

    /**
     * Does the part that needs the host, and returns the rest. After that, the memory holds only what the outcome needs.
     * It is empty if the host is not due, and {@code mayPutOff}.
     */
    Optional<Supplier<Outcome>> fetch(boolean mayPutOff) {
        Rest rest;
        try (visit) {
            rest = FailureBoundary.<@Nullable Rest>contain(
                    task.url().toString(), () -> visit.prepare() || !mayPutOff ? request() : null);
        } catch (FetchException e) {
            rest = () -> visit.outcomeOf(e);
            if (!visit.wasSkipped()) {
                return Optional.of(finishing(rest));
            }
        }
        if (rest == null) {
            return Optional.empty();
        }
        return Optional.of(
                finishing(visit.objection().<Rest>map(failure -> () -> failure).orElse(rest)));
    }

    /** A site that cannot know yet that we keep cookies puts the session's id in its links. Asked again, it leaves that out. */
    private Rest request() throws IOException {
        Rest rest = visit.fetch(this::judge);
        return visit.newSessionIds().stream().limit(MOST_IDS_SOUGHT).anyMatch(id -> memory.bodyContains("=" + id))
                ? visit.fetch(this::judge)
                : rest;
    }

    private Supplier<Outcome> finishing(Rest rest) {
        return () -> {
            Outcome outcome;
            try {
                outcome = FailureBoundary.contain(task.url().toString(), rest);
            } catch (FetchException e) {
                outcome = visit.outcomeOf(e);
            }
            memory.keepOnly(outcome.weight());
            return outcome;
        };
    }

    /** A success that is not what was asked for takes the place of neither a page nor a file. */
    private Rest judge(ResponseHead head, InputStream body) throws IOException {
        if (head.status() / 100 != 2) {
            return receive(head, body);
        }
        Supplier<BodyKind> earlier = () -> task.file() == null ? visit.storedPage() : BodyKind.FILE;
        Optional<Objection> objection = Expectation.objectionTo(head.status(), head::header, earlier);
        InputStream whole = body;
        if (objection.isEmpty()
                && task.kind() != Link.Kind.OUTSIDE
                && (task.file() != null || visit.rules().needs().isFile(task.url()))) {
            PageStart start = new PageStart(head.header("Content-Type").orElse(""));
            whole = start.peekInto(body);
            objection = start.judgedBy(
                    new Expectation(task.url(), task.url().path(), false, earlier),
                    visit.source().url());
        }
        if (objection.isPresent()) {
            Objection why = objection.get();
            return () -> visit.objectedTo(head, why);
        }
        return receive(head, whole);
    }

    private Rest receive(ResponseHead head, InputStream body) throws IOException {
        Format format = Format.of(head.headers(), visit.source().url(), task.kind());
        Resource resource = new Resource(visit, head, memory, copies, maxPageSize);
        if (head.status() / 100 == 2 && resource.isOne(format)) {
            return resource.receive(body);
        }
        if (Challenges.isBehindRefusal(
                head.status(), head::header, Format.isDeclaredPage(head.headers()) ? body : null)) {
            return () -> visit.challenged(head);
        }
        if (head.status() / 100 != 2 || format == Format.OTHER) {
            Resource.drainIfSmall(head, body);
            return () -> visit.outcomeOf(head);
        }
        int limit = format == Format.FEED ? Math.max(maxPageSize, Format.LARGEST_FEED) : maxPageSize;
        return memory.download(body, limit) ? () -> read(head, format) : () -> visit.skipped(Skip.TOO_LARGE);
    }

    private Outcome read(ResponseHead head, Format format) throws IOException {
        Link source = visit.source();
        byte[] body = memory.takeBody(format.memoryNeeded(memory.bodyLength()));
        Reading reading = parse(head, format, body);
        if (reading == null) {
            return visit.skipped(Skip.NOT_HTML);
        }
        Reading.Html html = reading.html();
        if (html != null && visit.isOffSite()) {
            return visit.skipped(Skip.OFF_SITE);
        }
        Optional<Outcome> objection = html == null ? Optional.empty() : visit.objectionTo(body);
        if (objection.isPresent()) {
            return objection.get();
        }
        int roles = visit.roles();
        Skip whyNoPage = null;
        PageRow page = null;
        if (html == null) {
            whyNoPage = Skip.NOT_HTML;
        } else if ((roles & Rules.PAGE) != 0 && html.noindex() && visit.rules().obeysNoindex()) {
            whyNoPage = Skip.NOINDEX;
        } else if ((roles & Rules.PAGE) != 0) {
            boolean mayBeStored = task.visited() || !source.equals(task.link());
            Page kept = copies.keep(page(head, html, body), mayBeStored ? source.key() : null);
            page = ONE_CORE && body.length <= QUICK_TO_READ ? PageRow.of(kept) : Weft.offload(() -> PageRow.of(kept));
        }

        return new Outcome.Read(
                task,
                source,
                head.status(),
                roles,
                visit.isFromPublic(),
                visit.validatorsOf(head),
                (roles & Rules.LIST) == 0
                        ? new Outcome.Links(List.of(), List.of(), List.of(), needsIn(reading), 0)
                        : links(reading),
                reading.fingerprint(),
                whyNoPage,
                page,
                reading.digest(),
                html != null && visit.rules().needs().checksAnchors() ? Resource.anchorsIn(head, body) : null);
    }

    private @Nullable Reading parse(ResponseHead head, Format format, byte[] body) throws FetchException {
        Link source = visit.source();
        try {
            Weft.Computation<@Nullable Reading, IOException> reading = () -> format.read(
                    body,
                    head.headers(),
                    source.url(),
                    visit.robotNames(),
                    maxPageSize,
                    visit.rules().needs().any());
            return ONE_CORE && format != Format.FEED && body.length <= QUICK_TO_READ
                    ? reading.compute()
                    : Weft.offload(reading);
        } catch (FetchException e) {
            throw e;
        } catch (IOException e) {
            throw new FetchException(FetchException.Code.DECODE, String.valueOf(e.getMessage()), e);
        }
    }

    private Page page(ResponseHead head, Reading.Html html, byte[] body) {
        return new Page(
                visit.source().url().toString(),
                head.status(),
                html.title(),
                html.text(),
                body,
                head.header("Content-Type").orElse(""),
                html.charset(),
                task.depth(),
                Instant.now(),
                null);
    }

    /** A site's own sitemap index may name sitemaps anywhere. One on another host may name only those beside it. */
    private Outcome.Links links(Reading reading) {
        boolean vouches = task.vouched() && reading.html() == null;
        boolean onSite = !visit.isOffSite();
        String site = Sites.nameOf(visit.source().url());
        List<Link> vouched = new ArrayList<>(visit.sitemaps());
        List<Link> others = new ArrayList<>();
        List<Link> repeats = new ArrayList<>();
        Set<UrlKey> deadEnds = deadEndsIn(reading);
        UrlKey self = visit.source().key();
        for (Link link : reading.links()) {
            if (link.kind() == Link.Kind.ASSET
                    || (link.kind() == Link.Kind.PLAIN && link.key().equals(self))) {
                continue; // A page's link to itself is no way to reach it.
            }
            boolean isChild = vouches
                    && link.kind() == Link.Kind.LIST
                    && (onSite || Sites.nameOf(link.url()).equals(site));
            (isChild ? vouched : deadEnds.contains(link.key()) ? repeats : others).add(link);
        }
        Reading.LeftOut leftOut = reading.linksLeftOut();
        return new Outcome.Links(vouched, others, repeats, needsIn(reading), leftOut == null ? 0 : leftOut.count());
    }

    private Set<UrlKey> deadEndsIn(Reading reading) {
        Url url = visit.source().url();
        return visit.rules().followsRepeats() || !Variants.mayBeOne(url, reading)
                ? Set.of()
                : Weft.offload(() -> variants.deadEndsIn(url, reading));
    }

    private List<Link> needsIn(Reading reading) {
        Rules rules = visit.rules();
        return rules.needs().any()
                ? reading.links().stream()
                        .map(rules::needIn)
                        .filter(Objects::nonNull)
                        .toList()
                : List.of();
    }
}

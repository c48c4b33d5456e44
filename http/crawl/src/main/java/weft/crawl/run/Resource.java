package weft.crawl.run;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.crawl.Crawler;
import weft.crawl.Skip;
import weft.crawl.db.Anchors;
import weft.crawl.db.Outcome;
import weft.crawl.db.Task;
import weft.crawl.read.AssetSyntax;
import weft.crawl.read.Format;
import weft.crawl.read.Link;
import weft.crawl.read.PageSource;
import weft.crawl.rules.Needs;
import weft.http.FetchException;
import weft.http.ResponseHead;
import weft.http.url.Url;

/** Receives a 2xx response that the crawl does not go on through: an asset, a file, or a link that is only tested. */
final class Resource {
    /** A body that is not wanted is still read if it is this small, which saves the connection. */
    private static final int WORTH_DRAINING = 64 << 10;

    private final Visit visit;
    private final Task task;
    private final Needs needs;
    private final ResponseHead head;
    private final PageMemory memory;
    private final Copies copies;
    private final int limit;

    Resource(Visit visit, ResponseHead head, PageMemory memory, Copies copies, int limit) {
        this.visit = visit;
        this.task = visit.task();
        this.needs = visit.rules().needs();
        this.head = head;
        this.memory = memory;
        this.copies = copies;
        this.limit = limit;
    }

    static void drainIfSmall(ResponseHead head, InputStream body) throws IOException {
        if (head.contentLength().orElse(Long.MAX_VALUE) <= WORTH_DRAINING) {
            var _ = body.readNBytes(WORTH_DRAINING + 1);
        }
    }

    /** Whether the response is for this class, and not to be read as a page, a sitemap or a feed. */
    boolean isOne(Format format) {
        if (!task.kind().isCrawled() || visit.boundary() != null) {
            return true;
        }
        return needs.any() && (format == Format.OTHER || (task.kind() == Link.Kind.PLAIN && fileUrl() != null));
    }

    Visitor.Rest receive(InputStream body) throws IOException {
        Url file = visit.objection().isPresent() ? null : fileUrl();
        if (loadsMore() && head.contentLength().orElse(0) <= limit) {
            return memory.download(body, limit) ? () -> scan(file) : this::tooLarge;
        }
        if (hasAnchors() && !(needs.archives() && isWithinCrawl())) {
            return memory.download(body, limit) ? () -> scan(null) : () -> loaded(null, List.of(), null);
        }
        if (file != null) {
            Crawler.Copy copy = store(file, body);
            return () -> loaded(copy, List.of(), null);
        }
        if (!needs.archives() || !isWithinCrawl()) {
            drainIfSmall(head, body);
        } else if (head.contentLength().orElse(0) > limit || !endsWithinLimit(body)) {
            return this::tooLarge;
        }
        return () -> loaded(null, List.of(), null);
    }

    static @Nullable Anchors anchorsIn(ResponseHead head, byte[] page) throws IOException {
        return Weft.offload(() -> Optional.ofNullable(Anchors.in(
                        PageSource.ofStored(page, head.header("Content-Type").orElse("")))))
                .orElse(null);
    }

    private boolean hasAnchors() {
        return needs.checksAnchors() && Format.isDeclaredPage(head.headers());
    }

    /** Not if a link merely leads, or redirects, to it from there. */
    private boolean isWithinCrawl() {
        return task.kind() != Link.Kind.OUTSIDE && (task.needed() || visit.boundary() == null);
    }

    /** What a script imports is only a guess, which must not be reported as a broken link unless an archive needs it. */
    private boolean loadsMore() {
        AssetSyntax syntax = AssetSyntax.of(head.headers());
        return isWithinCrawl()
                && (syntax == AssetSyntax.STYLE_SHEET
                        || (needs.archives() && (syntax != null || Format.isDeclaredPage(head.headers()))));
    }

    /** The URL that it is stored under, if it is a wanted file. A redirect often ends at one that is only signed for now. */
    private @Nullable Url fileUrl() {
        if (Format.isDeclaredPage(head.headers())) {
            return null;
        }
        return Stream.of(task.url(), visit.source().url())
                .filter(needs::isFile)
                .findFirst()
                .filter(_ -> task.kind() != Link.Kind.OUTSIDE)
                .orElse(null);
    }

    private Outcome scan(@Nullable Url file) throws IOException {
        byte[] body = memory.takeBody(Format.HTML.memoryNeeded(memory.bodyLength()));
        Anchors anchors = hasAnchors() ? anchorsIn(head, body) : null;
        if (!loadsMore()) {
            return loaded(null, List.of(), anchors);
        }
        AssetSyntax syntax = AssetSyntax.of(head.headers());
        Url url = visit.source().url();
        List<Link> links = Weft.offload(() -> syntax != null
                ? syntax.linksIn(body, head.headers(), url)
                : PageSource.ofStored(body, contentType()).links(url));
        List<Link> assets = links.stream()
                .filter(link -> link.kind() == Link.Kind.ASSET && visit.rules().needIn(link) != null)
                .toList();
        return loaded(file == null ? null : store(file, new ByteArrayInputStream(body)), assets, anchors);
    }

    private Crawler.Copy store(Url file, InputStream body) throws FetchException {
        return copies.keepFile(file, contentType(), body, task.file());
    }

    /** The archive sees whatever is read. */
    private boolean endsWithinLimit(InputStream body) throws IOException {
        byte[] block = new byte[16 << 10];
        long total = 0;
        for (int count = 0; count >= 0 && total <= limit; count = body.read(block)) {
            total += count;
        }
        return total <= limit;
    }

    private Outcome tooLarge() {
        return visit.skipped(Skip.TOO_LARGE);
    }

    private Outcome loaded(Crawler.@Nullable Copy file, List<Link> assets, @Nullable Anchors anchors) {
        boolean wasToBeCrawled =
                task.kind().isCrawled() && file == null && !task.needed() && !(needs.archives() && isWithinCrawl());
        Skip skip = wasToBeCrawled ? Objects.requireNonNullElse(visit.boundary(), Skip.NOT_HTML) : null;
        // A URL that is crawled one day must not be answered with 304 then.
        Task.Validators validators = Format.isDeclaredPage(head.headers()) ? null : visit.validatorsOf(head);
        return new Outcome.Loaded(
                task,
                visit.source().url(),
                head.status(),
                visit.boundary() == null ? visit.roles() : 0,
                visit.isFromPublic(),
                skip,
                validators,
                file,
                assets,
                anchors);
    }

    private String contentType() {
        return head.header("Content-Type").orElse("");
    }
}

package weft.crawl;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.crawl.read.Format;
import weft.crawl.read.Link;
import weft.crawl.read.Reading;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.ResponseHead;
import weft.sync.Held;
import weft.sync.Semaphore;

/** Fetches a task's URL, and has its body read off the hub. */
final class Visitor {
    /** A body that is not wanted is still read if it is this small, which saves the connection. */
    private static final int WORTH_DRAINING = 64 << 10;

    /** Only a few bodies over this size are in memory at once, and one of them is parsed at a time. */
    private static final int LARGE = 1 << 20;

    private static final int MOST_KEEPER_FAILURES = 10;

    private final Plan plan;
    private final Fetcher fetcher;
    private final Credentials credentials;
    private final Robots robots;
    private final Supplier<Rules> rules;
    private final Semaphore largeBodies =
            new Semaphore(Math.clamp(Runtime.getRuntime().maxMemory() >> 27, 2, 64));
    private final Semaphore largeParser = new Semaphore(1);
    private final Semaphore parsers = new Semaphore(2 * Runtime.getRuntime().availableProcessors());
    private int keeperFailures;

    Visitor(Plan plan, Fetcher fetcher, Credentials credentials, Robots robots, Supplier<Rules> rules) {
        this.plan = plan;
        this.fetcher = fetcher;
        this.credentials = credentials;
        this.robots = robots;
        this.rules = rules;
    }

    /** Calls {@code onFetched} when the host is no longer needed, and then {@code onOutcome}. */
    void visit(Task task, Runnable onFetched, Consumer<Outcome> onOutcome) {
        if (task.kind() == Link.Kind.SEED) {
            credentials.addSeed(task.url());
        }
        try (Download download = new Download(new Visit(task, rules.get(), robots))) {
            Supplier<Outcome> rest = download.fetch();
            onFetched.run();
            onOutcome.accept(rest.get());
        }
    }

    private final class Download implements AutoCloseable {
        final Visit visit;
        final Task task;

        @Nullable
        Held largeBody;

        Download(Visit visit) {
            this.visit = visit;
            this.task = visit.task();
        }

        /** Returns the work that is left. */
        Supplier<Outcome> fetch() {
            Outcome refusal = visit.vet(task.url());
            if (refusal != null) {
                return () -> refusal;
            }
            try {
                return Gate.fetch(fetcher, credentials.request(task.url(), task.publicOnly()), visit, this::receive);
            } catch (IOException e) {
                return () -> visit.refusal().orElseGet(() -> failure(e));
            }
        }

        private Supplier<Outcome> receive(ResponseHead head, InputStream body) throws IOException {
            Format format = Format.of(head.headers(), visit.source().url(), task.kind());
            if (head.status() / 100 != 2 || format == Format.OTHER) {
                if (isSmall(head)) {
                    var _ = body.readNBytes(WORTH_DRAINING + 1);
                }
                return () -> unread(head.status());
            }
            int limit = format == Format.FEED ? Math.max(plan.maxPageSize(), Format.LARGEST_FEED) : plan.maxPageSize();
            byte[] start = body.readNBytes(Math.min(limit, LARGE) + 1);
            if (start.length > LARGE && largeBody == null) {
                largeBody = largeBodies.acquire();
            }
            byte[] bytes = start.length <= LARGE
                    ? start
                    : new SequenceInputStream(new ByteArrayInputStream(start), body).readNBytes(limit + 1);
            return bytes.length > limit ? () -> skipped(Skip.TOO_LARGE) : () -> read(head, format, bytes);
        }

        private Outcome unread(int status) {
            if (visit.isUnchangedBy(status)) {
                return new Outcome.Unchanged(task, visit.isFromPublic(), visit.sitemaps());
            }
            return status >= 400
                    ? new Outcome.Failed(task, status, null, null, visit.isFromPublic(), visit.sitemaps())
                    : skipped(Skip.NOT_HTML);
        }

        private Outcome read(ResponseHead head, Format format, byte[] body) {
            Link source = visit.source();
            Reading reading;
            try (var _ = (body.length > LARGE ? largeParser : parsers).acquire()) {
                reading = Weft.offload(
                        () -> format.read(body, head.headers(), source.url(), visit.robotNames(), plan.maxPageSize()));
            } catch (IOException e) {
                return failure(e);
            } catch (OutOfMemoryError _) {
                return skipped(Skip.TOO_LARGE);
            }
            int roles = visit.roles();
            if (reading == null) {
                return skipped(Skip.NOT_HTML);
            }
            Reading.Html html = (roles & Rules.PAGE) == 0 ? null : reading.html();
            try {
                Page page = html == null || html.noindex()
                        ? null
                        : kept(new Page(
                                source.url().toString(),
                                head.status(),
                                html.title(),
                                html.text(),
                                body,
                                head.header("Content-Type").orElse(""),
                                html.charset(),
                                task.depth(),
                                Instant.now(),
                                null));
                List<Link> links = (roles & Rules.LIST) == 0
                        ? List.of()
                        : Stream.concat(reading.links().stream(), visit.sitemaps().stream())
                                .toList();
                Task.Validators validators = new Task.Validators(
                        source.key(),
                        head.header("ETag").orElse(null),
                        head.header("Last-Modified").orElse(null));
                return new Outcome.Read(
                        task,
                        source,
                        head.status(),
                        roles,
                        visit.isFromPublic(),
                        validators,
                        links,
                        reading.fingerprint(),
                        html != null && html.noindex(),
                        page);
            } catch (IOException e) {
                return new Outcome.Failed(task, FetchException.Code.WRITE.toString(), e.getMessage());
            }
        }

        private Outcome skipped(Skip reason) {
            return new Outcome.Skipped(task, reason, visit.roles());
        }

        private Outcome failure(IOException e) {
            FetchException.Code code = e instanceof FetchException fault ? fault.code() : FetchException.Code.DECODE;
            return code == FetchException.Code.TOO_LARGE
                    ? skipped(Skip.TOO_LARGE)
                    : new Outcome.Failed(task, code.toString(), e.getMessage());
        }

        @Override
        public void close() {
            if (largeBody != null) {
                largeBody.close();
            }
        }
    }

    private static boolean isSmall(ResponseHead head) {
        return head.header("Content-Length")
                .filter(length -> length.matches("\\d{1,9}") && Integer.parseInt(length) <= WORTH_DRAINING)
                .isPresent();
    }

    private Page kept(Page page) throws IOException {
        Crawler.Keeper keeper = plan.keeper();
        try {
            Page kept = keeper == null ? page : page.keptAs(keeper.keep(page));
            keeperFailures = 0;
            return kept;
        } catch (IOException e) {
            if (++keeperFailures == MOST_KEEPER_FAILURES) {
                throw new CrawlException(
                        CrawlException.Reason.STORAGE,
                        "stopped after " + keeperFailures + " errors in a row. " + e.getMessage(),
                        e);
            }
            throw e;
        }
    }
}

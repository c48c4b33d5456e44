package weft.crawl;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import weft.Weft;
import weft.crawl.db.Outcome;
import weft.crawl.rules.Plan;
import weft.crawl.run.CrawlRun;

/**
 * Crawls some sites, politely, into a database. If it is killed, the same crawler goes on from where that was.
 *
 * {@snippet :
 * Status status = Crawler.builder().seeds("https://example.com/").database("example.db").build().run();
 * }
 */
public final class Crawler {
    /** Keeps a copy of each page somewhere else. After a kill, it may get a page again. */
    @FunctionalInterface
    public interface Keeper {
        /**
         * Runs in a tasklet, and returns the copy's name, which becomes {@link Page#file}.
         *
         * @throws IOException to fail the task, which the next run takes up again. Ten in a row end the crawl
         */
        String keep(Page page) throws IOException;

        /**
         * Like {@link #keep}, for a page that has been kept before.
         *
         * @param earlierName what that copy was called
         * @param earlierSha256 the hash of the bytes that it was given, in hexadecimal
         */
        default String replace(Page page, String earlierName, String earlierSha256) throws IOException {
            return keep(page);
        }

        /**
         * Stores a linked file of any type, as it arrives. Only a crawl with {@link CrawlerBuilder#files} calls it.
         *
         * @param earlier its copy from an earlier run
         */
        default Copy keepFile(String url, String contentType, InputStream body, Optional<Copy> earlier)
                throws IOException {
            throw new IOException("The keeper takes only pages");
        }

        /** Which of these copies have been lost. It is asked at the start of a run, which then has them made again. */
        default List<String> missing(List<String> names) {
            return List.of();
        }
    }

    /** What a keeper has stored: its name, and the hash of its bytes in hexadecimal. */
    public record Copy(String name, String sha256) {}

    /** The URLs that this crawler has finished, how many of them failed, and about how many are left. */
    public record Progress(long done, long failed, long queued) {}

    private final Plan plan;
    private final AtomicReference<Progress> progress = new AtomicReference<>(new Progress(0, 0, 0));

    Crawler(Plan plan) {
        this.plan = plan;
    }

    public static CrawlerBuilder builder() {
        return new CrawlerBuilder();
    }

    /**
     * Crawls until no task is new or working. It runs on the caller's hub, or on one of its own. A kill or an interrupt
     * stops it, after it has stored what it had read.
     *
     * @throws CrawlException if the database is refused, or fails
     */
    public Status run() throws Exception {
        return run(() -> {});
    }

    /** Like {@link #run()}. {@code onStart} runs once the database has accepted the crawler, before any request. */
    public Status run(Weft.Action<?> onStart) throws Exception {
        return Weft.run(() -> CrawlRun.crawl(plan, onStart, this::count));
    }

    /** Thread-safe. */
    public Progress progress() {
        return Objects.requireNonNull(progress.get());
    }

    private void count(List<Outcome> outcomes, long queued) {
        long failed = outcomes.stream().filter(Outcome.Failed.class::isInstance).count();
        progress.updateAndGet(before -> new Progress(before.done + outcomes.size(), before.failed + failed, queued));
    }
}

package weft.crawl.rules;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.WebSite.html;
import static weft.it.WebSite.wordFor;

import java.time.LocalDate;
import java.time.YearMonth;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weft.crawl.Skip;
import weft.crawl.Status;
import weft.it.CrawlFixture;

class CrawlTrapsTest extends CrawlFixture {
    @Test
    void growingPathsAndQueriesEnd() throws Exception {
        AtomicInteger words = new AtomicInteger();
        site.page("/", "/d/", "/q?a=1").otherwise =
                target -> html(wordFor(words.incrementAndGet()), target.startsWith("/d") ? "loop/" : target + "&a=1");
        assertThat(counts(crawl().skips()))
                .containsOnly(entry("repeated_segments", 1L), entry("repeated_parameters", 1L));
        assertThat(stored()).hasSize(1 + 6 + 3);
    }

    @Test
    void endlessCalendarEnds() throws Exception {
        site.page("/", "/calendar/2026-01").otherwise = target -> {
            YearMonth month = YearMonth.parse(target.substring("/calendar/".length()));
            return html(
                    "No events in " + month.getMonth() + " " + month.getYear(),
                    "/calendar/" + month.plusMonths(1),
                    "/calendar/" + month.minusMonths(1));
        };
        Status status = crawl();
        assertThat(status.pages()).isBetween(100L, 110L);
        assertThat(status.skipped(Skip.NO_NEW_TEXT)).isEqualTo(2);
    }

    @Test
    void sameTextUnderEverNewUrlsEndsUnlessTheLimitIsLifted() throws Exception {
        site.otherwise = target -> html("Nothing here", target + "a", target + "b");
        assertThat(crawl().pages()).isBetween(100L, 1000L);
        assertThat(run(crawler("/").followRepeats().maxPages(1200)).pages()).isEqualTo(1200);
    }

    @Test
    void forumWhosePagesDifferInOneNumberIsCrawledWhole() throws Exception {
        site.page("/", "/t?id=1").otherwise = target -> {
            int id = Integer.parseInt(target.substring("/t?id=".length()));
            return html(
                    "Post " + id,
                    IntStream.of(id + 1, id + 10)
                            .filter(next -> next <= 1500)
                            .mapToObj(next -> "?id=" + next)
                            .toArray(String[]::new));
        };
        assertThat(crawl().pages()).isEqualTo(1501);
    }

    @Test
    void manyEmptyPagesStillLeadToWhatTheyLinkTo() throws Exception {
        site.page("/", IntStream.range(0, 300).mapToObj(i -> "/stub/" + i).toArray(String[]::new)).otherwise =
                target -> target.startsWith("/stub") ? html("Moved", target.replace("stub", "real")) : html(target);
        assertThat(crawl().pages()).isEqualTo(601);
    }

    @Test
    void pageOverTheSizeLimitIsSkippedAndOneAtItIsStored() throws Exception {
        int limit = 3 << 19;
        site.page("/", "/at", "/over").put("/at", html("x".repeat(limit))).put("/over", html("x".repeat(limit + 1)));
        assertThat(run(crawler("/").maxPageSize(limit)).skipped(Skip.TOO_LARGE)).isOne();
        assertThat(pages().getLast().raw()).hasSize(limit);
        assertThat(run(crawler("/").clear("max-filesize").retryFailed()).pages())
                .isEqualTo(3);
    }

    @Test
    void calendarsWithRequestIdsOrPlainUrlsEnd() throws Exception {
        site.page("/", "/calendar?n=1", "/events?n=1").otherwise = target -> {
            int n = Integer.parseInt(target.replaceAll("\\D", ""));
            YearMonth month = YearMonth.of(2030, 1).plusMonths(n);
            return html(
                    target.startsWith("/events")
                            ? "None in " + month.getMonth() + " " + month.getYear()
                            : "Request a" + Long.toHexString(n * 0x9E3779B97F4A7C15L),
                    "?n=" + (n + 1));
        };
        assertThat(crawl().pages()).isBetween(200L, 220L);
    }

    @Test
    void galleryAndDatedLogAreCrawledWhole() throws Exception {
        LocalDate first = LocalDate.of(2024, 1, 1);
        site.page("/", "/view?id=0", "/log/" + first);
        for (int i = 0; i < 150; i++) {
            site.put("/view?id=" + i, html("<img src='/image?id=" + i + "'>", "?id=" + (i + 1)));
            site.put(
                    "/log/" + first.plusDays(i),
                    html("High " + i % 29 + " Low " + i % 7, "/log/" + first.plusDays(i + 1)));
        }
        assertThat(crawl().pages()).isEqualTo(301);
    }
}

package weft.crawl.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.WebSite.html;
import static weft.it.WebSite.wordFor;

import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.crawl.Skip;
import weft.crawl.Status;
import weft.it.CrawlFixture;
import weft.it.WebSite;

/** Ordinary sites that make up URLs without end. Each must end, and lose no real page. */
class CrawlDynamicSitesTest extends CrawlFixture {
    private static String newId() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    private static String[] links(int count, IntFunction<String> link) {
        return IntStream.range(0, count).mapToObj(link).toArray(String[]::new);
    }

    private static String canonical(String href) {
        return "<link rel=canonical href='" + href + "'>";
    }

    @ParameterizedTest
    @ValueSource(strings = {"?sid=", "?visit=", ";key="})
    void siteThatWantsCookiesIsCrawledWithoutItsSessionIds(String parameter) throws Exception {
        try (WebSite forum = new WebSite()) {
            forum.byRequest = (target, headers) -> {
                String id = newId();
                boolean known = headers.containsKey("Cookie");
                WebSite.Answer page = html(target, links(10, n -> "/" + n + (known ? "" : parameter + id)));
                return known ? page : page.with("Set-Cookie", "visitor=" + id);
            };
            assertThat(run(crawler().seeds(forum.url("/"))).pages()).isEqualTo(11);
            assertThat(forum.takeTargets()).hasSize(12);
            assertThat(run(crawler().refresh()).changes()).contains(new Status.Changes(0, 0, 0));
        }
    }

    @Test
    void cookiesCanBeTurnedOff() throws Exception {
        site.put("/", html("Home", "/a").with("Set-Cookie", "language=de")).page("/a");
        assertThat(weft("crawl", site.url("/"), "--delay=0", "--no-cookies").status())
                .isZero();
        assertThat(site.hits).noneMatch(hit -> hit.headers().containsKey("Cookie"));
    }

    @Test
    void cookiesOfTheSiteNeverDisplaceTheUsers() throws Exception {
        site.put("/", html("Home", "/a").with("Set-Cookie", "id=guest")).page("/a");
        run(crawler("/").fetcher(http -> http.header("Cookie", "id=ann")));
        assertThat(site.hits).allMatch(hit -> "id=ann".equals(hit.headers().getFirst("Cookie")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"?sid=", "?osCsid=", "?a=1&session_id="})
    void newSessionIdOnEveryPageEnds(String parameter) throws Exception {
        site.otherwise = target -> {
            String id = newId();
            return html("This is " + target.split("\\?", 2)[0], links(5, n -> "/" + wordFor(n) + parameter + id));
        };
        assertThat(crawl().pages()).isBetween(6L, 31L);
    }

    @Test
    void storiesWhoseIdsLookLikeSessionsAreCrawledWhole() throws Exception {
        site.page("/", "/story?sid=" + "%032d".formatted(0)).otherwise = target -> {
            int n = Integer.parseInt(target.replaceAll("\\D", ""));
            return html("Story " + n, links(n < 49 ? 1 : 0, _ -> "?sid=" + "%032d".formatted(n + 1)));
        };
        assertThat(crawl().pages()).isEqualTo(51);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<footer>Took #, at 12:#</footer>",
                "<div id=footer>Visitor <b>#</b></div>",
                "<p>Page generated in 0.# seconds with # queries",
                "<p>Render time: #ms",
                "<p>Took # ms",
                "<p>0.#s",
                "<div class='dark site-footer'># online</div>",
                "<p>Seite erstellt in 0,# Sekunden"
            })
    void calendarEndsWhateverItsFooterMeasures(String footer) throws Exception {
        AtomicInteger measure = new AtomicInteger(10_000);
        site.page("/", "/cal?m=0").otherwise = target -> {
            int n = Integer.parseInt(target.substring("/cal?m=".length()));
            YearMonth month = YearMonth.of(2030, 1).plusMonths(n);
            return html(
                    "<p>No events in " + month.getMonth() + " " + month.getYear()
                            + footer.replace("#", "" + measure.addAndGet(7)),
                    "?m=" + (n + 1));
        };
        assertThat(run(crawler("/").maxPages(300)).pages()).isBetween(100L, 110L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"The lap took 61.# s", "Post # <small>Page made in 0.25 s</small>"})
    void pagesThatDifferOnlyInARealFigureAreCrawledWhole(String text) throws Exception {
        site.page("/", "/r?id=0").otherwise = target -> {
            int n = Integer.parseInt(target.substring("/r?id=".length()));
            return html(text.replace("#", "" + n), links(n < 149 ? 1 : 0, _ -> "?id=" + (n + 1)));
        };
        assertThat(crawl().pages()).isEqualTo(151);
    }

    /** Each view shuffles its goods. Every product is on one page of the list, whose pages all name the first as canonical. */
    @ParameterizedTest
    @CsvSource({"?,/list", "/,/list", "?,/shop/all"})
    void sortAndFilterLinksEndAndThePagesOfTheListAreAllRead(String separator, String href) throws Exception {
        site.page("/", "/list").otherwise = target -> {
            if (target.startsWith("/item")) {
                return html(target);
            }
            int page = target.contains("page=") ? Integer.parseInt(target.replaceAll(".*page=", "")) : 0;
            String view = target.replaceAll("[?&]page=.*", "");
            List<String> links = new ArrayList<>(List.of("/item/" + page));
            if (page < 8) {
                links.add(view + (view.contains("?") ? "&" : "?") + "page=" + (page + 1));
            }
            Stream.of("sort", "colour", "size", "brand")
                    .filter(name -> !view.contains(name))
                    .forEach(name -> links.addAll(
                            List.of(links(3, n -> view + (view.contains("?") ? "&" : separator) + name + "=" + n))));
            List<String> goods = new ArrayList<>(List.of("tea", "jam", "oil", "egg", "ham", "nut", "fig"));
            Collections.shuffle(goods);
            return html(
                    canonical(href) + String.join(" ", goods) + "<footer>Request " + newId() + "1</footer>",
                    links.toArray(String[]::new));
        };
        Status status = run(crawler("/").maxPages(2000));
        assertThat(status.waiting()).isZero();
        assertThat(status.skipped(Skip.NO_NEW_TEXT)).isPositive();
        assertThat(stored()).contains(links(9, n -> "/item/" + n));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/index.php"})
    void wrongCanonicalUrlLosesNoPage(String href) throws Exception {
        site.page("/", "/index.php?id=0").otherwise = target -> {
            int n = Integer.parseInt(target.replaceAll("\\D", ""));
            return html(
                    canonical(href) + "Article " + n, links(n < 100 ? 2 : 0, child -> "?id=" + (2 * n + 1 + child)));
        };
        assertThat(crawl().pages()).isEqualTo(202);
    }

    @Test
    void galleryThatNamesOneCanonicalUrlIsReadWhole() throws Exception {
        site.page("/", "/read?chapter=0&image=0").otherwise = target -> {
            int number = Integer.parseInt(target.replaceAll("\\D", ""), 5);
            int next = Math.min(number + 1, 24);
            return html(
                    canonical("/read") + "Gallery <img src=/pictures/" + number / 5 + "/" + number % 5 + ".png>",
                    "/read?chapter=" + next / 5 + "&image=" + next % 5);
        };
        assertThat(crawl().pages()).isEqualTo(26);
    }
}

package weft.crawl.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static weft.it.WebSite.html;
import static weft.it.WebSite.typed;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.netpreserve.jwarc.net.WarcServer;
import weft.crawl.Status;
import weft.http.internal.InternalSettings;
import weft.it.CommandFixture;
import weft.it.CrawlFixture;
import weft.it.Program;
import weft.it.WebSite;

/** The job of archiving a site, so that it replays whole. */
class CrawlArchiveTest extends CrawlFixture {
    private static final String CHROMIUM = "/usr/bin/chromium";
    private static final String IMAGE = "<svg xmlns='http://www.w3.org/2000/svg' width='7' height='7'/>";

    /** Once all has loaded, the page says what it has got. */
    private static final String PAGE = """
            <!doctype html><link rel=icon href=icon.svg><link rel=stylesheet href=main.css><script type=module src=app.js></script>
            <img src=$CDN/moved.svg><img srcset="set.svg 1x"><p id=out></p><iframe src=$CDN/frame></iframe>
            <script>onload = () => out.textContent = ["SEEN", window.word, getComputedStyle(out).color, ...[...document.images].map(each => each.naturalWidth),
              ...performance.getEntriesByType("resource").filter(each => each.name.endsWith("ground.svg")).map(each => each.responseStatus)].join(" ")</script>
            """;

    @AutoClose
    final WebSite cdn = new WebSite("127.0.0.2");

    private String archive() {
        return folder.resolve("site.warc.gz").toString();
    }

    @Test
    void archiveReplaysWholeInABrowser() throws Exception {
        assumeTrue(Files.isExecutable(Path.of(CHROMIUM)), "On Debian: apt-get install chromium");
        site.otherwise = _ -> typed("image/svg+xml", IMAGE);
        cdn.otherwise = site.otherwise;
        site.put("/docs/", html(PAGE.replace("$CDN", cdn.url(""))))
                .put(
                        "/docs/main.css",
                        typed(
                                "text/css",
                                "@import '" + cdn.url("/theme.css") + "'; body { background: url(../ground.svg) }"))
                .put("/docs/app.js", typed("text/javascript", "import {word} from './lib/word.js'; window.word = word"))
                .put("/docs/lib/word.js", typed("text/javascript", "export const word = 'weft'"));
        cdn.put("/theme.css", typed("text/css", "p { color: rgb(1, 2, 3) }"))
                .put("/moved.svg", WebSite.redirect("/here.svg"))
                .put("/frame", html("<img src=framed.svg>", "/not-crawled"));
        assertThat(weft("crawl", site.url("/docs/"), "--no-parent", "--max-pages=1", "--delay=0", "--warc", archive())
                        .status())
                .isZero();
        assertThat(stored()).containsExactly("/docs/");
        assertThat(cdn.takeTargets())
                .containsExactlyInAnyOrder("/theme.css", "/moved.svg", "/here.svg", "/frame", "/framed.svg");
        site.takeTargets();
        assertThat(CommandFixture.validated(archive())).contains("location: /here.svg", "GET /here.svg");

        assertThat(replay(site.url("/docs/"))).contains("SEEN weft rgb(1, 2, 3) 7 7 200");
        assertThat(site.hits).isEmpty();
        assertThat(cdn.hits).isEmpty();
    }

    @Test
    void linkedFileIsArchivedWholeOrNotAtAll() throws Exception {
        site.page("/", "/fits.pdf", "/huge.pdf")
                .put("/fits.pdf", typed("application/pdf", "f".repeat(2 << 20) + "%%EOF"))
                .put("/huge.pdf", typed("application/pdf", "h".repeat(4 << 20)));
        assertThat(weft("crawl", site.url("/"), "--delay=0", "--max-filesize=3M", "--warc", archive())
                        .err())
                .contains("too_large: " + site.url("/huge.pdf"));
        assertThat(CommandFixture.validated(archive())).contains("%%EOF").doesNotContain("hhhh", "WARC-Truncated");
    }

    @Test
    void assetsOnOtherHostsObeyTheirRobotsTxtAndGetNoSecrets() throws Exception {
        cdn.robots("User-agent: *\nDisallow: /private").put("/open.png", typed("image/png", "png"));
        site.put(
                        "/",
                        html("<img src=/own.png><img src=" + cdn.url("/open.png") + "><img src="
                                + cdn.url("/private.png") + "><img src=/ad.png>"))
                .put("/own.png", WebSite.redirect(cdn.url("/open.png")));
        Status status = run(crawler("/").assets().exclude("/ad").fetcher(http -> http.header("X-Key", "secret")));

        assertThat(site.hits).allMatch(hit -> hit.headers().containsKey("X-Key"));
        assertThat(cdn.hits).noneMatch(hit -> hit.headers().containsKey("X-Key"));
        assertThat(cdn.takeTargets()).containsOnly("/open.png");
        assertThat(site.takeTargets()).containsExactly("/", "/own.png");
        assertThat(counts(status.skips())).containsExactly(Map.entry("robots", 1L));
    }

    @Test
    void assetOfAPublicPageMayNotBeAtAPrivateAddress() throws Exception {
        cdn.put(
                        "/",
                        html(
                                "<img src=" + site.url("/router.png") + "><link rel=stylesheet href=a.css>",
                                site.url("/admin")))
                .put("/a.css", typed("text/css", "p { background: url(" + site.url("/reboot") + ") }"));
        Status status = run(crawler()
                .seeds(cdn.url("/"))
                .assets()
                .checkLinks()
                .fetcher(http -> InternalSettings.of(http).isPublic = InetAddress.ofLiteral("127.0.0.2")::equals));
        assertThat(counts(status.errors())).containsExactly(Map.entry("blocked", 3L));
        assertThat(site.hits).isEmpty();
    }

    @Test
    void chainOfStyleSheetsEnds() throws Exception {
        site.put("/", html("<link rel=stylesheet href=/0>"));
        site.otherwise = target -> typed("text/css", "@import '/" + (Integer.parseInt(target.substring(1)) + 1) + "';");
        assertThat(run(crawler("/").assets()).done()).isEqualTo(11);
    }

    @Test
    void archiveThatIsAddedLaterGetsThePagesTooAndRefreshAllANewSnapshot() throws Exception {
        site.put("/", html("Hello <img src=a.png>")).put("/a.png", typed("image/png", "pixels"));
        crawl();
        assertThat(site.takeTargets()).containsExactly("/");
        weft("crawl", "--warc", archive());
        assertThat(CommandFixture.validated(archive())).contains("Hello", "pixels");
        String next = folder.resolve("next.warc").toString();
        weft("crawl", "--warc", next, "--refresh-all");
        assertThat(CommandFixture.validated(next)).contains("Hello", "pixels");
    }

    /** The browser can reach nothing but the replay server, which is its proxy for every host. */
    private String replay(String url) throws Exception {
        Process server = new ProcessBuilder(Program.command(ReplayServer.class.getName(), archive()))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            return Program.run(
                            List.of(
                                    CHROMIUM,
                                    "--headless",
                                    "--no-sandbox",
                                    "--disable-gpu",
                                    "--disable-dev-shm-usage",
                                    "--disable-background-networking",
                                    "--disable-component-update",
                                    "--user-data-dir=" + folder.resolve("profile"),
                                    "--proxy-server=127.0.0.1:"
                                            + server.inputReader().readLine(),
                                    "--proxy-bypass-list=<-loopback>",
                                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                                    "--dump-dom",
                                    url),
                            new byte[0])
                    .out();
        } finally {
            server.destroyForcibly();
        }
    }

    /** jwarc's, on loopback. It has a JVM of its own, since it prints a stack trace for each of the browser's stray requests. */
    static final class ReplayServer {
        private ReplayServer() {}

        static void main(String[] args) throws IOException {
            try (ServerSocket socket = new ReplayListener();
                    WarcServer server = new WarcServer(socket, List.of(Path.of(args[0])))) {
                IO.println(socket.getLocalPort());
                Thread.ofPlatform().daemon().start(server::listen);
                var _ = IO.readln(); // It ends with the test's JVM, at the latest.
            }
        }
    }
}

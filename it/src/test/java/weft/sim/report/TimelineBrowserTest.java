package weft.sim.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weft.it.Program;
import weft.sim.trace.Event;
import weft.sim.trace.Event.Kind;

class TimelineBrowserTest {
    private static final String CHROMIUM = "/usr/bin/chromium";
    private static final String MARKUP = "</script></title><img src=x onerror=\"alert('&amp;')\">";

    /** The timeline may run no script, so a page around it follows the link to the failure, and says what it sees. */
    private static final String READER = """
            <!doctype html><iframe src=timeline.html width=1280 height=700></iframe><pre id=out></pre>
            <script>onload = () => {
              const frame = frames[0], page = frame.document, last = query => [...page.querySelectorAll(query)].pop()
              const inView = element => {
                const box = element.getBoundingClientRect()
                return box.top >= 0 && box.bottom <= frame.innerHeight && box.left >= 0 && box.right <= frame.innerWidth
              }
              const failure = page.getElementById(last("nav a").hash.slice(1))
              failure.scrollIntoView()
              const arrow = last(".arrow"), head = arrow.getPointAtLength(arrow.getTotalLength()).matrixTransform(arrow.getScreenCTM())
              const arrival = last(".arrival").getBoundingClientRect()
              const script = page.createElement("script")
              script.textContent = "window.ran = true"
              page.body.append(script)
              out.textContent = [
                page.title, failure.textContent,
                "rows " + page.querySelectorAll(".row").length, "images " + page.images.length, "runs scripts " + !!frame.ran,
                "failure in view " + inView(failure), "hosts in view " + [...page.querySelectorAll("h2")].filter(inView).length,
                "arrow meets its row " + (head.y > arrival.top && head.y < arrival.bottom)].join("\\n")
            }</script>
            """;

    @Test
    void longTraceShowsItsFailureAsText(@TempDir Path folder) throws Exception {
        assumeTrue(Files.isExecutable(Path.of(CHROMIUM)), "On Debian: apt-get install chromium");
        List<Event> events = new ArrayList<>();
        for (int number = 1; number <= 5000; number++) {
            String to = "host" + number % 4 + ":80";
            events.add(new Event(number, Kind.SEND, "main:1", to, MARKUP, 0, number, ""));
            events.add(new Event(number, Kind.ARRIVAL, "main:1", to, MARKUP, 0, number, ""));
        }
        events.add(new Event(5001, Kind.FAILURE, "main", "", MARKUP, 0, 0, ""));
        Files.writeString(folder.resolve("timeline.html"), Timeline.html(MARKUP, MARKUP, events));
        Path reader = Files.writeString(folder.resolve("reader.html"), READER);

        Program browser = Program.run(
                List.of(
                        CHROMIUM,
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--user-data-dir=" + folder.resolve("profile"),
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--allow-file-access-from-files",
                        "--dump-dom",
                        reader.toUri().toString()),
                new byte[0]);

        assertThat(Jsoup.parse(browser.out()).expectFirst("pre").wholeText().lines())
                .containsExactly(
                        MARKUP,
                        "failure " + MARKUP,
                        "rows 10001",
                        "images 0",
                        "runs scripts false",
                        "failure in view true",
                        "hosts in view 5",
                        "arrow meets its row true");
    }
}

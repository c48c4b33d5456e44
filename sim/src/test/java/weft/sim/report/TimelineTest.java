package weft.sim.report;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.sim.trace.Event.Kind.ARRIVAL;
import static weft.sim.trace.Event.Kind.FAILURE;
import static weft.sim.trace.Event.Kind.FAULT;
import static weft.sim.trace.Event.Kind.LOSS;
import static weft.sim.trace.Event.Kind.NOTE;
import static weft.sim.trace.Event.Kind.SEND;
import static weft.sim.trace.Event.Kind.SWITCH;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import weft.sim.trace.Event;
import weft.sim.trace.Event.Kind;

class TimelineTest {
    private static final String ROW = "--x:(\\d+)px;--height:(\\d+)px";

    @Test
    void lateMessageIsJoinedToItsOwnSend() {
        assertThat(arrows(
                        message(SEND, "a:1", "b:80", 1),
                        message(SEND, "a:1", "b:80", 2),
                        message(ARRIVAL, "a:1", "b:80", 2),
                        message(SEND, "b:80", "a:1", 3),
                        message(LOSS, "b:80", "a:1", 3),
                        message(ARRIVAL, "a:1", "b:80", 1)))
                .containsExactly("1 to 2", "3 to 4 loss", "0 to 5");
    }

    @Test
    void runOfMessagesHasOneSendOnItsOwnConnection() {
        assertThat(arrows(
                        message(SEND, "a:1", "b:80", 1),
                        message(SEND, "a:2", "b:80", 2),
                        message(ARRIVAL, "a:1", "b:80", 1),
                        message(ARRIVAL, "a:2", "b:80", 2),
                        message(ARRIVAL, "a:1", "b:80", 3)))
                .containsExactly("0 to 2", "1 to 3", "0 to 4");
    }

    @Test
    void messageWithOneEndHasAStumpAndNamesTheOther() {
        Event[] events = {
            message(ARRIVAL, "a:1", "b:80", 7), message(SEND, "a:1", "b:80", 8), message(SEND, "a:2", "a:80", 9)
        };
        assertThat(arrows(events)).containsExactly("nowhere to 0 partial", "1 to nowhere partial");
        assertThat(all("<small>(.*?)</small>", page(events))).containsExactly("from a:1", "to b:80", "to a:80");
    }

    @Test
    void onlyTheMessageThatAFaultStruckStandsOut() {
        for (Event fault : List.of(message(FAULT, "a:1", "b:80", 1), message(FAULT, "a", "", 1))) {
            assertThat(arrows(
                            message(SEND, "a:1", "b:80", 1),
                            message(SEND, "a:1", "b:80", 2),
                            fault,
                            at(FAULT, "b", "is cut off"),
                            message(ARRIVAL, "a:1", "b:80", 2),
                            message(ARRIVAL, "a:1", "b:80", 1)))
                    .containsExactly("1 to 4", "0 to 5 struck");
        }
    }

    @Test
    void eachHostHasOneLane() {
        String page = page(at(NOTE, "2001:db8::1", "up"), message(SEND, "2001:db8::1:5000", "silent.test:80", 1));
        assertThat(all("<h2>(.*?)</h2>", page)).containsExactly("2001:db8::1", "silent.test");
        assertThat(page()).contains("</main>").doesNotContain("<h2>");
    }

    @Test
    void faultsSwitchesAndTheFailureHaveLinks() {
        String page = page(
                at(NOTE, "a", "up"),
                at(FAULT, "a", "crashes"),
                new Event(0, SWITCH, "a", "", "is switched out", 0, 0, "Bank.java:7"),
                at(FAILURE, "a", "too little"));
        assertThat(all("href=\"#(.*?)\"", page)).containsExactly("e1", "e2", "e3");
        assertThat(all("<p id=\"e[123]\".*?>(.*?)</p>", page))
                .containsExactly(
                        "<b>fault</b> crashes",
                        "<b>switch</b> is switched out<small>Bank.java:7</small>",
                        "<b>failure</b> too little");
    }

    @Test
    void longTextIsWholeAndItsRowGrowsUpToALimit() {
        String endless = "word ".repeat(10_000);
        String page = page(
                at(NOTE, "a", ""),
                at(NOTE, "a", "x".repeat(42)),
                at(NOTE, "a", "x".repeat(43)),
                at(NOTE, "a", "one\n\nthree"),
                at(NOTE, "a", endless));
        assertThat(page).contains(endless);
        assertThat(all("--height:(\\d+)", page)).containsExactly("26", "26", "42", "58", "490");
    }

    @Test
    void textStaysTextInEveryField() {
        String text = "</script><img onerror=\"x\">&lt;%s$1\0\033\r\u202E\u2028\uD800";
        String shown = "&lt;/script&gt;&lt;img onerror=&quot;x&quot;&gt;&amp;lt;%s$1"
                + "&lt;U+0000&gt;&lt;U+001B&gt;&lt;U+000D&gt;&lt;U+202E&gt;&lt;U+2028&gt;&lt;U+D800&gt;";
        assertThat(withoutSizes(pageFullOf(text)))
                .isEqualTo(withoutSizes(pageFullOf("TEXT")).replace("TEXT", shown));
    }

    private static String pageFullOf(String text) {
        List<Event> events = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            events.add(new Event(0, kind, text + ":1", text + "2:2", text, 0, events.size() + 1, text));
        }
        events.add(new Event(0, FAILURE, text, "", text, 0, 0, text));
        return Timeline.html(text, text, events);
    }

    private static String withoutSizes(String page) {
        return page.replaceAll(" (style|height|d)=\"[^\"]*\"", "");
    }

    /** Each arrow as the rows whose dots it joins. */
    private static List<String> arrows(Event... events) {
        String page = page(events);
        List<String> dots = new ArrayList<>();
        int top = 0;
        for (MatchResult row : Pattern.compile(ROW).matcher(page).results().toList()) {
            dots.add(row.group(1) + " " + (top + 13));
            top += Integer.parseInt(row.group(2));
        }
        Function<String, String> rowAt = dot -> dots.contains(dot) ? String.valueOf(dots.indexOf(dot)) : "nowhere";
        return Pattern.compile("class=\"arrow(.*?)\" d=\"M(.*?)L(.*?)\"")
                .matcher(page)
                .results()
                .map(arrow -> rowAt.apply(arrow.group(2)) + " to " + rowAt.apply(arrow.group(3)) + arrow.group(1))
                .toList();
    }

    private static List<String> all(String regex, String page) {
        return Pattern.compile(regex)
                .matcher(page)
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    private static String page(Event... events) {
        return Timeline.html("Seed 1", "mvn test", List.of(events));
    }

    private static Event message(Kind kind, String from, String to, long number) {
        return new Event(0, kind, from, to, "hello", 0, number, "");
    }

    private static Event at(Kind kind, String host, String what) {
        return new Event(0, kind, host, "", what, 0, 0, "");
    }
}

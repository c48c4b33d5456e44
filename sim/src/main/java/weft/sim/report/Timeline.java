package weft.sim.report;

import com.google.errorprone.annotations.FormatMethod;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import weft.sim.trace.Event;
import weft.sim.trace.Event.Kind;

/**
 * A trace as one HTML page that needs no script and no other file: a lane for each host, a row for each event, and arrows between them.
 *
 * <p>The height of every row is worked out here. So the arrows can be drawn in advance, and the browser lays out only the rows in view.
 */
public final class Timeline {
    // In pixels, as in the style sheet.
    private static final int TIME_WIDTH = 100;
    private static final int LABEL_WIDTH = 335;
    private static final int LINE_HEIGHT = 16;
    private static final int ROW_PADDING = 10;
    private static final int FIRST_LINE_MIDDLE = (LINE_HEIGHT + ROW_PADDING) / 2;

    private static final int ROWS_PER_SECTION = 50;
    /** A label with more has a scroll bar. */
    private static final int MOST_LINES = 30;
    /** What a browser fits on one line of a label, which is 42 characters wide. */
    private static final Pattern LINE = Pattern.compile(".{1,42}(?: +|\n|\\z)|.{42}|\n");
    /** Controls, direction marks and broken surrogates, which would hide or disturb the text around them. */
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}&&[^\n\t]]");

    private static final String HEAD = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
            <style>
            html { scroll-padding: 30vh 30vw }
            body { margin: 0; min-width: min-content; font: 14px/1.5 system-ui, sans-serif; color: #1f2933; background: white }
            code, main, nav { font: 12px/16px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; tab-size: 1 }
            .arrival, .lookup { --ink: #52606d }
            .send { --ink: #1f2933 }
            .note { --ink: #0b5394; --paper: #e6f0fbd8 }
            .fault, .loss, .struck { --ink: #b84a00 }
            .fault { --paper: #ffedd5d8 }
            .switch { --ink: #6b21a8; --paper: #f3e8ffd8 }
            .failure { --ink: #c01818; --paper: #fee2e2 }
            b { color: white; background: var(--ink); padding: 0 1ch; border-radius: 3px; font-weight: normal }
            small { display: block; font: inherit; font-style: italic }

            header { position: sticky; left: 0; box-sizing: border-box; max-width: 98vw; padding: 16px 20px; overflow-wrap: anywhere }
            h1 { margin: 0; font-size: 18px }
            header p { margin: 6px 0; color: #52606d }
            code { padding: 2px 6px; border-radius: 3px; color: #1f2933; background: #eef1f4; user-select: all }
            nav { max-height: 220px; overflow-y: auto; contain: inline-size }
            nav a { display: block; height: 22px; line-height: 22px; color: var(--ink); background: white; text-decoration: none;
              white-space: pre; overflow: hidden; text-overflow: ellipsis; content-visibility: auto }
            nav a:hover { background: var(--paper) }
            nav .failure { position: sticky; bottom: 0 }
            nav time { display: inline-block; width: 80px }

            main { position: relative; margin: 0 auto 40px }
            .hosts { position: sticky; top: 0; z-index: 2; display: flex; align-items: center; padding: 6px 0; color: white; background: #323f4b }
            .hosts span { position: sticky; left: 0; flex: none; box-sizing: border-box; padding-left: 20px; background: inherit }
            h2 { flex: none; box-sizing: border-box; width: var(--gap); margin: 0; padding: 0 4px; font-size: 13px; text-align: center; overflow-wrap: anywhere }
            svg { position: absolute; fill: none }
            .lane { stroke: #d5dbe1; stroke-width: 2 }
            .arrow { stroke: #66727f; marker-end: url(#head) }
            .arrow.partial { stroke-dasharray: 4 3 }
            .arrow.loss { stroke: var(--ink); marker-end: url(#cross) }
            .arrow.struck { stroke: #ea6a0a; stroke-width: 2.5 }
            section { content-visibility: auto }
            .row { position: relative; height: var(--height); color: var(--ink) }
            .row:hover, .row:has(:target) { background: #ffd60a26 }
            .row.failure { --paper: none; background: #c018181f; box-shadow: inset 0 1px var(--ink), inset 0 -1px var(--ink) }
            .row time { position: sticky; left: 0; z-index: 1; display: block; width: 90px; height: 100%; line-height: 26px; text-align: right; color: #66727f; background: white }
            .row.failure time { color: var(--ink); background: none }
            .row::before { content: ''; position: absolute; left: calc(var(--x) - 4px); top: 9px; width: 8px; height: 8px; border-radius: 50%; background: var(--ink) }
            .row p { position: absolute; top: 2px; left: calc(var(--x) + 10px); max-width: 42.5ch; max-height: calc(100% - 10px); margin: 0; padding: 3px 6px;
              border-radius: 4px; background: var(--paper, #ffffffd0); white-space: pre-wrap; overflow-wrap: anywhere; overflow-y: auto; scrollbar-width: thin }
            .row p.left { left: auto; right: calc(100% - var(--x) + 10px) }
            </style>
            """;

    private static final String MARKERS = """
            <marker id="head" markerUnits="userSpaceOnUse" markerWidth="12" markerHeight="10" refX="15" refY="5" orient="auto">\
            <path d="M0 0L12 5L0 10z" fill="#66727f" style="fill:context-stroke"/></marker>
            <marker id="cross" markerUnits="userSpaceOnUse" markerWidth="14" markerHeight="14" refX="7" refY="7">\
            <path d="M1 1L13 13M1 13L13 1" stroke="#b84a00" stroke-width="3"/></marker>
            """;

    private final List<Event> events;
    private final Journeys journeys;
    private final Map<String, Integer> lanes = new LinkedHashMap<>();
    private final int laneGap;
    /** Where each row begins, and lastly where they all end. */
    private final int[] tops;

    private final StringBuilder page = new StringBuilder(HEAD);

    private Timeline(List<Event> events) {
        this.events = events;
        journeys = new Journeys(events);
        tops = new int[events.size() + 1];
        for (int row = 0; row < events.size(); row++) {
            Event event = events.get(row);
            lanes.putIfAbsent(event.host(), lanes.size());
            lanes.putIfAbsent(peerOf(event), lanes.size());
            int lines = linesOf(badgeOf(event).isEmpty() ? event.text() : " " + badgeOf(event) + "  " + event.text())
                    + linesOf(detailOf(row));
            tops[row + 1] = tops[row] + Math.clamp(lines, 1, MOST_LINES) * LINE_HEIGHT + ROW_PADDING;
        }
        // Up to five lanes fit a window of 1280 pixels.
        laneGap = Math.clamp(480 / Math.max(1, lanes.size() - 1), 120, 360);
    }

    /** The events are in order. Their start may be cut off. */
    public static String html(String title, String replayCommand, List<Event> events) {
        Timeline timeline = new Timeline(List.copyOf(events));
        timeline.writeHeader(title, replayCommand);
        timeline.writeDiagram();
        return timeline.page.toString();
    }

    private void writeHeader(String title, String replayCommand) {
        write("<title>%1$s</title>\n<header>\n<h1>%1$s</h1>\n", escape(title));
        write("<p>To run it again: <code>%s</code></p>\n<nav>\n", escape(replayCommand));
        for (int row = 0; row < events.size(); row++) {
            Event event = events.get(row);
            if (!badgeOf(event).isEmpty()) {
                String place = event.place().isEmpty() ? "" : ", at " + event.place();
                write(
                        "<a class=\"%s\" href=\"#e%d\"><time>%s</time> <b>%s</b> %s</a>\n",
                        classOf(event),
                        row,
                        event.time(),
                        badgeOf(event),
                        escape((event.host() + ": " + event.text() + place).replace('\n', ' ')));
            }
        }
        write("</nav>\n<p>Time runs down. An arrow is a message: orange if it was held up or lost,"
                + " dashed if only one end is in the trace.</p>\n</header>\n");
    }

    private void writeDiagram() {
        int width = xOf(Math.max(0, lanes.size() - 1)) + LABEL_WIDTH;
        write("<main style=\"width:%dpx;--gap:%dpx\">\n<div class=\"hosts\">", width, laneGap);
        write("<span style=\"width:%dpx;margin-right:%dpx\">seconds</span>", TIME_WIDTH, LABEL_WIDTH - laneGap / 2);
        lanes.keySet().forEach(host -> write("<h2>%s</h2>", escape(host)));
        write("</div>\n<svg width=\"%d\" height=\"%d\">\n%s", width, tops[events.size()], MARKERS);
        lanes.values()
                .forEach(lane -> write("<path class=\"lane\" d=\"M%d 0V%d\"/>\n", xOf(lane), tops[events.size()]));
        for (int row = 0; row < events.size(); row++) {
            writeArrow(row);
        }
        write("</svg>\n");
        for (int first = 0; first < events.size(); first += ROWS_PER_SECTION) {
            int end = Math.min(first + ROWS_PER_SECTION, events.size());
            write("<section style=\"height:%dpx\">\n", tops[end] - tops[first]);
            for (int row = first; row < end; row++) {
                writeRow(row);
            }
            write("</section>\n");
        }
        write("</main>\n");
    }

    /** An arrow is drawn with its arrival or loss. A send that has neither gets a stump. */
    private void writeArrow(int row) {
        Event event = events.get(row);
        int x = xOf(event.host());
        int peerX = xOf(peerOf(event));
        int y = yOf(row);
        if (x == peerX) {
            return;
        }
        int stump = Integer.signum(peerX - x) * laneGap / 2;
        String style = (event.kind() == Kind.LOSS ? " loss" : "") + (journeys.isStruck(row) ? " struck" : "");
        if (event.kind() == Kind.SEND && journeys.isPartial(row)) {
            writeArrow(style + " partial", x, y, x + stump, y + 8);
        } else if (journeys.isPartial(row)) {
            writeArrow(style + " partial", x + stump, y - 8, x, y);
        } else if (Journeys.isEnd(event)) {
            writeArrow(style, peerX, yOf(journeys.sendOf(row)), x, y);
        }
    }

    private void writeArrow(String style, int fromX, int fromY, int toX, int toY) {
        write("<path class=\"arrow%s\" d=\"M%d %dL%d %d\"/>\n", style, fromX, fromY, toX, toY);
    }

    private void writeRow(int row) {
        Event event = events.get(row);
        int x = xOf(event.host());
        int peerX = xOf(peerOf(event));
        // A label keeps clear of its own arrow, or else of the middle of the page.
        boolean isLeft = x == peerX ? lanes.getOrDefault(event.host(), 0) < lanes.size() / 2 : x < peerX;
        String detail = detailOf(row);
        write(
                "<div class=\"row %s\" style=\"--x:%dpx;--height:%dpx\"><time>%s</time><p id=\"e%d\"%s%s>%s%s%s</p></div>\n",
                classOf(event) + (journeys.isStruck(row) ? " struck" : ""),
                x,
                tops[row + 1] - tops[row],
                event.time(),
                row,
                isLeft ? " class=\"left\"" : "",
                event.isMessage() ? " title=\"" + escape(event.from() + " to " + event.to()) + "\"" : "",
                badgeOf(event).isEmpty() ? "" : "<b>" + badgeOf(event) + "</b> ",
                escape(event.text()),
                detail.isEmpty() ? "" : "<small>" + escape(detail) + "</small>");
    }

    /** What stands under an event's text: its line of code, and what its arrow cannot tell. */
    private String detailOf(int row) {
        Event event = events.get(row);
        String journey = "";
        if (journeys.isPartial(row)) {
            journey = event.kind() == Kind.SEND ? "to " + event.to() : "from " + event.from();
        } else if (Journeys.isEnd(event) && journeys.isStruck(row)) {
            journey = "sent at " + events.get(journeys.sendOf(row)).time();
        }
        return (journey + "\n" + event.place()).strip();
    }

    /** Is empty for an event that has no link at the top. */
    private static String badgeOf(Event event) {
        return switch (event.kind()) {
            case FAULT, SWITCH, FAILURE -> classOf(event);
            case NOTE, LOOKUP, SEND, ARRIVAL, LOSS -> "";
        };
    }

    private static String classOf(Event event) {
        return event.kind().name().toLowerCase(Locale.ROOT);
    }

    /** The host at the other end of a message, and otherwise the event's own. */
    private static String peerOf(Event event) {
        return event.isMessage() ? Event.hostOf(event.kind() == Kind.SEND ? event.to() : event.from()) : event.host();
    }

    private int xOf(String host) {
        return xOf(lanes.getOrDefault(host, 0));
    }

    private int xOf(int lane) {
        return TIME_WIDTH + LABEL_WIDTH + lane * laneGap;
    }

    private int yOf(int row) {
        return tops[row] + FIRST_LINE_MIDDLE;
    }

    /** If a browser needs more, as for wide characters, the label scrolls. */
    private static int linesOf(String text) {
        return (int) LINE.matcher(visible(text)).results().limit(MOST_LINES).count();
    }

    private static String visible(String text) {
        return INVISIBLE
                .matcher(text)
                .replaceAll(found -> String.format("<U+%04X>", found.group().codePointAt(0)));
    }

    private static String escape(String text) {
        return visible(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }

    @FormatMethod
    private void write(String format, Object... arguments) {
        page.append(String.format(Locale.ROOT, format, arguments));
    }
}

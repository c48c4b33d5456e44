package weft.cli.report;

import java.time.temporal.ChronoUnit;
import java.util.Locale;
import weft.crawl.Skip;
import weft.crawl.Status;

/** A crawl's counts, for people. */
public final class StatusText {
    private static final int LONGEST_EXAMPLE = 200;

    private StatusText() {}

    public static String of(Status status) {
        String counts = String.format(
                Locale.ROOT,
                "%,d %s. Tasks: %,d new, %,d working, %,d done, %,d failed.",
                status.pages(),
                status.pages() == 1 ? "page" : "pages",
                status.waiting(),
                status.working(),
                status.done(),
                status.failed());
        String rate = status.lastActive()
                .map(time -> String.format(
                        Locale.ROOT,
                        "%n%,.1f tasks/s in the minute up to %s.",
                        status.perSecond(),
                        time.truncatedTo(ChronoUnit.SECONDS)))
                .orElse("");
        return counts + rate + causes(status);
    }

    public static String whyNoPages(Status status) {
        String causes = causes(status);
        boolean onlyLists = status.failed() == 0
                && status.skips().stream()
                        .noneMatch(skip -> skip.cause().matches("robots|noindex|not_html|too_large|off_site"));
        return causes
                + (onlyLists
                        ? System.lineSeparator() + "Only list pages were read. Check the patterns and the depth."
                        : "");
    }

    private static String causes(Status status) {
        StringBuilder text = new StringBuilder();
        status.errors()
                .forEach(count ->
                        append(text, (count.cause().matches("\\d+") ? "status " : "error ") + count.cause(), count));
        status.skips().forEach(count -> append(text, "skipped, " + count.cause(), count));
        if (status.skipped(Skip.NO_NEW_TEXT) > 0) {
            text.append("\nIf the pages without new text are wanted, --follow-repeats goes on through them.");
        }
        if (status.errors().stream().anyMatch(count -> count.cause().equals("deferred"))) {
            text.append("\nA later run takes up the deferred URLs.");
        }
        if (status.errors().stream()
                .anyMatch(count -> count.cause().matches("blocked|401|403")
                        && !count.message().isEmpty())) {
            text.append(
                    "\n--header-host names a header host, --clear secrets clears that setting, and --retry-failed retries.");
        }
        return Messages.printable(text.toString());
    }

    private static void append(StringBuilder text, String cause, Status.Count count) {
        String example = count.example().length() > LONGEST_EXAMPLE
                ? count.example().substring(0, LONGEST_EXAMPLE) + "..."
                : count.example();
        text.append('\n')
                .append(Summary.line(count.urls(), cause + (count.urls() == 1 ? ": " : ", such as ") + example));
        if (!count.message().isEmpty()) {
            text.append('\n').append(" ".repeat(13)).append(count.message().replace('\n', ' '));
        }
    }
}

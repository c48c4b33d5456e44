package weft.cli.report;

import java.time.temporal.ChronoUnit;
import java.util.Locale;
import weft.crawl.Skip;
import weft.crawl.Status;
import weft.http.ResponseHead;

/** A crawl's counts, for people. */
public final class StatusText {
    private static final int LONGEST_EXAMPLE = 200;
    private static final String INDENT = "\n" + " ".repeat(13);

    private StatusText() {}

    /** In the commands that it advises, {@code db} names the database: an option after a space, or nothing. */
    public static String of(Status status, String db) {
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
        String changes = status.changes()
                .map(pages -> String.format(
                        Locale.ROOT,
                        "%nThe last refresh found %,d new, %,d changed and %,d gone. To get those pages: weft export --changed%s",
                        pages.added(),
                        pages.changed(),
                        pages.gone(),
                        Messages.printable(db)))
                .orElse("");
        return counts + rate + changes + causes(status, db);
    }

    /** A URL counts once for each page that links to it. */
    public static String ofLinks(long broken, long untested, String db) {
        return Messages.printable("Links:\n"
                + Summary.line(broken, "broken" + (broken == 0 ? "" : ": weft export --failed" + db))
                + (untested == 0
                        ? ""
                        : "\n" + Summary.line(untested, "could not be tested: weft export --untested" + db)));
    }

    public static String whyNoPages(Status status, String db) {
        String causes = causes(status, db);
        boolean onlyLists = status.failed() == 0
                && status.skips().stream()
                        .noneMatch(skip -> skip.cause().matches("robots|noindex|not_html|too_large|off_site"));
        return causes
                + (onlyLists
                        ? System.lineSeparator() + "Only list pages were read. Check the patterns and the depth."
                        : "");
    }

    private static String causes(Status status, String db) {
        StringBuilder text = new StringBuilder();
        for (Status.Count count : status.errors()) {
            boolean isStatus = count.cause().matches("\\d+");
            append(text, (isStatus ? "status " : "error ") + count.cause(), count);
            String message =
                    count.message().isEmpty() && isStatus ? "The server answered " + count.cause() : count.message();
            if (!message.isEmpty()) {
                text.append(INDENT).append(message.replace('\n', ' '));
            }
            text.append(INDENT).append(remedyFor(count).replace(" $DB", db));
        }
        status.skips().forEach(count -> append(text, "skipped, " + count.cause(), count));
        if (status.skipped(Skip.NO_NEW_TEXT) > 0) {
            text.append("\nIf the pages without new text are wanted, --follow-repeats goes on through them.");
        }
        return Messages.printable(text.toString());
    }

    private static String remedyFor(Status.Count failure) {
        String retry = "weft crawl $DB --retry-failed";
        return switch (failure.cause()) {
            case "deferred" -> "After that time: weft crawl $DB";
            case "robots" -> "Once the server answers: weft crawl $DB";
            case "write" -> "Once there is room, and the right to write: weft crawl $DB";
            case "blocked" ->
                "Run weft crawl $DB again with the secrets. --header-host names a header host, and --clear secrets clears that setting.";
            case "401", "403" ->
                failure.message().isEmpty()
                        ? "If you have access: " + retry + " -H 'Authorization: ...'"
                        : "With the secrets: " + retry + " --header-host HOST";
            case "407", "proxy" -> "With the proxy's password: " + retry + " --proxy URL";
            case "429" -> "To ask more slowly: " + retry + " --per-host 1 --delay 10";
            case "timeout" -> "To wait longer: " + retry + " --connect-timeout 1m --idle-timeout 5m";
            case "tls" -> "If you trust its issuer: " + retry + " --cacert FILE";
            case "too_many_redirects" -> "Unless they go in a circle: " + retry + " --max-redirs 50";
            case "challenge", "451", "999" -> "To try them in a browser: weft export --untested $DB";
            default ->
                !failure.cause().matches("\\d+") || ResponseHead.isRetryable(Integer.parseInt(failure.cause()))
                        ? "To try again: " + retry
                        : "To find the links to mend: weft export "
                                + (Integer.parseInt(failure.cause()) < 600 ? "--failed" : "--untested") + " $DB";
        };
    }

    private static void append(StringBuilder text, String cause, Status.Count count) {
        String example = count.example().length() > LONGEST_EXAMPLE
                ? count.example().substring(0, LONGEST_EXAMPLE) + "..."
                : count.example();
        text.append('\n')
                .append(Summary.line(count.urls(), cause + (count.urls() == 1 ? ": " : ", such as ") + example));
    }
}

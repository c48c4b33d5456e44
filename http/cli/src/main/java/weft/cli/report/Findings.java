package weft.cli.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import weft.http.FetchException.Code;
import weft.http.url.Url;
import weft.store.RowStatus;

/** What the counts by status would not tell the user: rows that were put off, lacked a secret, or all ended at one page. */
final class Findings {
    private static final int MOST_SHOWN = 5;
    /** So many rows at one page are worth a word, and so are fewer if they are most of the list. */
    private static final int MANY_ROWS = 10;

    private static final int SEVERAL_ROWS = 3;

    private final Tally deferrals = new Tally();
    private final Tally blocked = new Tally();
    private final Tally withheld = new Tally();
    private final Tally landings = new Tally();

    void add(RowStatus rowStatus) {
        if (rowStatus.is(Code.DEFERRED)) {
            deferrals.add(String.valueOf(rowStatus.message()));
        } else if (rowStatus.lacksHeaderHost()) {
            Url.tryParse(String.valueOf(rowStatus.url()))
                    .ifPresent(url -> blocked.add(url.origin().toString()));
        } else if (rowStatus.withheldFrom() != null) {
            withheld.add(Flags.of(rowStatus.headerHostAdvice()));
        } else if (rowStatus.error() == null && rowStatus.redirectedFrom() != null) {
            landingOf(rowStatus.redirectedFrom(), String.valueOf(rowStatus.url()))
                    .ifPresent(landings::add);
        }
    }

    /** @param canResume whether the records are in a file */
    List<String> lines(long rows, boolean canResume) {
        List<String> lines = new ArrayList<>();
        section(
                "Deferred" + (canResume ? ", for a later run with --resume:" : ":"),
                deferrals.commonest(MOST_SHOWN),
                lines);
        section(
                "Blocked, since the secret headers are not meant for these. --header-host can name them:",
                blocked.commonest(MOST_SHOWN),
                lines);
        section(
                "Refused after a redirect at which the secrets were withheld. To send secret headers there, "
                        + (canResume ? "use --retry-failed with:" : "add:"),
                withheld.commonest(MOST_SHOWN),
                lines);
        section(
                "Many rows ended at one URL, which may be a login or an error page:",
                landings.commonest(MOST_SHOWN).stream()
                        .filter(page -> page.getValue() >= Math.clamp(rows / 2, SEVERAL_ROWS, MANY_ROWS))
                        .toList(),
                lines);
        return lines;
    }

    private static void section(String heading, List<Map.Entry<String, Long>> counts, List<String> lines) {
        if (!counts.isEmpty()) {
            lines.add(heading);
            counts.forEach(count -> lines.add(Summary.line(count.getValue(), Messages.printable(count.getKey()))));
        }
    }

    /** A login page's query differs from row to row. A query that only came along still names the row's own page. */
    private static Optional<String> landingOf(String first, String last) {
        int query = last.indexOf('?');
        if (query < 0) {
            return Optional.of(last);
        }
        return first.endsWith(last.substring(query)) ? Optional.empty() : Optional.of(last.substring(0, query));
    }
}

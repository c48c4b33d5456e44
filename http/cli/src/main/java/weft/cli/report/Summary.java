package weft.cli.report;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException.Code;
import weft.http.url.Url;
import weft.store.Change;
import weft.store.RecordListener;
import weft.store.RowStatus;

/** Counts the rows by how they ended. Thread-safe. */
public final class Summary implements RecordListener {
    private static final int WORST_HOSTS = 5;
    private static final int LONGEST_EXAMPLE = 300;

    /** Among those that are {@code done}, so many have their records from an {@code earlier} run. */
    public record Counts(long done, long earlier, long failed) {}

    private final long startNanos = System.nanoTime();
    private final Map<Integer, Long> statuses = new TreeMap<>();
    private final Map<String, Long> errors = new TreeMap<>();
    private final Map<Change, Long> changes = new EnumMap<>(Change.class);
    /** The first failure of each kind, by its status or its error. */
    private final Map<Object, RowStatus> examples = new HashMap<>();

    private final Tally failuresByHost = new Tally();
    private final Findings findings = new Findings();
    private long done;
    private long earlier;
    private long failed;
    private boolean writeError;
    private @Nullable String firstOrigin;
    private boolean hasSeveralHosts;

    @Override
    public synchronized void recorded(RowStatus rowStatus, boolean isEarlier) {
        done++;
        earlier += isEarlier ? 1 : 0;
        if (rowStatus.error() == null) {
            statuses.merge(rowStatus.status(), 1L, Long::sum);
        } else {
            errors.merge(rowStatus.error(), 1L, Long::sum);
        }
        Optional.ofNullable(rowStatus.change()).ifPresent(change -> changes.merge(change, 1L, Long::sum));
        writeError |= rowStatus.is(Code.WRITE);
        findings.add(rowStatus);
        noteHost(rowStatus.url());
        if (rowStatus.failed()) {
            failed++;
            examples.putIfAbsent(Objects.requireNonNullElse(rowStatus.error(), rowStatus.status()), rowStatus);
            Optional.ofNullable(rowStatus.url())
                    .flatMap(Url::tryParse)
                    .ifPresent(url -> failuresByHost.add(url.host()));
        }
    }

    public synchronized Counts counts() {
        return new Counts(done, earlier, failed);
    }

    public synchronized int exitStatus() {
        if (writeError) {
            return Failure.CANNOT_WRITE;
        }
        return failed > 0 ? 1 : 0;
    }

    public synchronized String report(List<String> notes, boolean canResume) {
        List<String> lines = new ArrayList<>();
        lines.add(String.format(
                Locale.ROOT,
                "%,d %s in %.1f s, %,d failed.%s",
                done,
                done == 1 ? "row" : "rows",
                (System.nanoTime() - startNanos) / 1e9,
                failed,
                earlier == 0
                        ? ""
                        : String.format(Locale.ROOT, " %,d %s done before.", earlier, earlier == 1 ? "was" : "were")));
        statuses.forEach((status, count) -> describe("status", status, count, canResume, lines));
        errors.forEach((error, count) -> describe("error", error, count, canResume, lines));
        if (!changes.isEmpty()) {
            lines.add("Since the last run:");
            changes.forEach((change, count) -> lines.add(line(count, change.toString())));
        }

        List<Map.Entry<String, Long>> worst = hasSeveralHosts ? failuresByHost.outstanding(WORST_HOSTS) : List.of();
        if (!worst.isEmpty()) {
            lines.add("Most failures:");
            worst.forEach(host -> lines.add(line(host.getValue(), host.getKey())));
        }
        lines.addAll(findings.lines(done, canResume));
        lines.addAll(notes);
        return String.join(System.lineSeparator(), lines);
    }

    static String line(long count, String what) {
        return String.format(Locale.ROOT, "%,11d  %s", count, what);
    }

    private void describe(String what, Object kind, long count, boolean canResume, List<String> lines) {
        RowStatus example = examples.get(kind);
        String url = example == null || example.url() == null
                ? ""
                : (count == 1 ? ": " : ", such as ") + shortened(example.url());
        lines.add(line(count, what + " " + kind + url));
        if (example != null) {
            Stream.concat(
                            Stream.ofNullable(example.message()).map(Summary::shortened),
                            Stream.of(Remedies.of(example, canResume)))
                    .forEach(text -> lines.add(" ".repeat(13) + text));
        }
    }

    /** It may be a server's text. */
    private static String shortened(String text) {
        return Messages.printable(text.length() > LONGEST_EXAMPLE ? text.substring(0, LONGEST_EXAMPLE) + "..." : text)
                .replace('\n', ' ');
    }

    /** It is called for every row, so it parses only the first URL. */
    private void noteHost(@Nullable String url) {
        if (url != null && firstOrigin == null) {
            firstOrigin = url.substring(0, url.indexOf('/', "https://".length()) + 1);
        }
        hasSeveralHosts |= url != null && firstOrigin != null && !url.startsWith(firstOrigin);
    }
}

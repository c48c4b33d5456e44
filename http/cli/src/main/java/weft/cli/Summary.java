package weft.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weft.http.url.Url;

/** Counts the rows by how they ended. For any thread. */
final class Summary {
    private static final int WORST_HOSTS = 5;
    private static final int MOST_HOSTS_KEPT = 20_000;

    /** @param earlier the rows among {@code done} whose records an earlier run wrote */
    record Counts(long done, long earlier, long failed) {}

    private final long startNanos = System.nanoTime();
    private final Map<Integer, Long> statuses = new TreeMap<>();
    private final Map<String, Long> errors = new TreeMap<>();
    private final Map<String, Long> failuresByHost = new HashMap<>();
    private long done;
    private long earlier;
    private long failed;
    private boolean writeError;

    synchronized void countEarlier(Ending ending) {
        earlier++;
        count(ending);
    }

    synchronized void count(Ending ending) {
        done++;
        if (ending.error() == null) {
            statuses.merge(ending.status(), 1L, Long::sum);
        } else {
            errors.merge(ending.error(), 1L, Long::sum);
        }
        writeError |= ending.isWriteError();
        if (ending.failed()) {
            failed++;
            Optional.ofNullable(ending.url()).flatMap(Url::tryParse).ifPresent(url -> blame(url.host()));
        }
    }

    synchronized Counts counts() {
        return new Counts(done, earlier, failed);
    }

    synchronized int exitStatus() {
        return writeError ? Failure.CANNOT_WRITE : failed > 0 ? 1 : 0;
    }

    synchronized String report(List<String> notes) {
        List<String> lines = new ArrayList<>();
        lines.add(String.format(
                Locale.ROOT,
                "%,d %s in %.1f s, %,d failed.%s",
                done,
                done == 1 ? "row" : "rows",
                (System.nanoTime() - startNanos) / 1e9,
                failed,
                earlier == 0 ? "" : String.format(Locale.ROOT, " %,d were done before.", earlier)));
        statuses.forEach((status, count) -> lines.add(line(count, "status " + status)));
        errors.forEach((error, count) -> lines.add(line(count, "error " + error)));
        if (!failuresByHost.isEmpty()) {
            lines.add("Most failures:");
            worst(WORST_HOSTS).forEach(host -> lines.add(line(host.getValue(), host.getKey())));
        }
        lines.addAll(notes);
        return String.join(System.lineSeparator(), lines);
    }

    /** A list can have a million dead hosts, so those with the fewest failures are forgotten now and then. */
    private void blame(String host) {
        failuresByHost.merge(host, 1L, Long::sum);
        if (failuresByHost.size() > MOST_HOSTS_KEPT) {
            failuresByHost
                    .keySet()
                    .retainAll(worst(MOST_HOSTS_KEPT / 2).map(Map.Entry::getKey).collect(Collectors.toSet()));
        }
    }

    private Stream<Map.Entry<String, Long>> worst(int hosts) {
        return failuresByHost.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .limit(hosts);
    }

    static String line(long count, String what) {
        return String.format(Locale.ROOT, "%,11d  %s", count, what);
    }
}

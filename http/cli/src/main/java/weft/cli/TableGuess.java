package weft.cli;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.cli.Lines.Line;
import weft.http.url.ListedUrl;

/** The first lines of a list, read as a table with one separator. */
final class TableGuess {
    /** Why the list would be this table, weakest first. */
    enum Evidence {
        NONE,
        /** Every row is a URL and then as many separators, which could all belong to the URL. */
        REGULAR,
        /** The cells after the URL are not what a URL would hold. */
        CONTENT,
        /** The lines do not start with their URL. */
        POSITION,
        HEADER
    }

    private record SampleRow(Line start, long lastLine, List<String> cells, boolean commented) {
        String cell(int column) {
            return column < cells.size() ? cells.get(column) : "";
        }

        boolean hasUrl() {
            return cells.stream().anyMatch(cell -> Layout.urlScore(cell) > 0);
        }
    }

    private final Cells cells;
    private final List<SampleRow> rows = new ArrayList<>();
    private final boolean hashIsData;
    private final List<SampleRow> urlRows;

    TableGuess(char separator, List<Line> sample) {
        this.cells = new Cells(separator);
        for (Iterator<Line> lines = sample.iterator(); lines.hasNext(); ) {
            Line line = lines.next();
            boolean commented = Layout.isComment(line.text());
            ArrayDeque<Line> taken = new ArrayDeque<>(List.of(line));
            List<String> row = cells.read(
                    line, () -> !commented && lines.hasNext() && taken.add(lines.next()) ? taken.getLast() : null);
            if (!Layout.isBlank(line.text())) {
                rows.add(new SampleRow(
                        line, taken.getLast().number(), row != null ? row : cells.split(line.text()), commented));
            }
        }
        this.hashIsData = rows.stream()
                        .filter(SampleRow::hasUrl)
                        .allMatch(row -> row.start.text().matches("#\\w.*"))
                && rows.stream().anyMatch(SampleRow::hasUrl);
        this.urlRows = rows.stream()
                .filter(row -> row.hasUrl() && (hashIsData || !row.commented))
                .toList();
    }

    char separator() {
        return cells.separator();
    }

    int urlRowCount() {
        return urlRows.size();
    }

    /** How many of the rows have more than one cell. */
    long splitRows() {
        return rows.stream().filter(row -> row.cells.size() > 1).count();
    }

    Evidence evidence() {
        List<SampleRow> split =
                urlRows.stream().filter(row -> row.cells.size() > 1).toList();
        if (split.isEmpty() || 2 * split.size() < urlRows.size()) {
            return Evidence.NONE;
        }
        SampleRow header = header(candidates().getFirst());
        if (header != null && header.cells.size() > 1 && most(split, row -> row.cells.size() <= header.cells.size())) {
            return Evidence.HEADER;
        }
        if (most(split, row -> Layout.urlScore(row.cell(0)) == 0 && Layout.urlScore(row.start.text()) == 0)) {
            return Evidence.POSITION;
        }
        if (most(split, this::cannotBeOneUrl)) {
            return Evidence.CONTENT;
        }
        return urlRows.stream()
                        .allMatch(row ->
                                row.cells.size() == split.getFirst().cells.size())
                ? Evidence.REGULAR
                : Evidence.NONE;
    }

    /** Whether the separators stand where URLs often have them: in a query, in a folder's name, or in a map's position. */
    boolean separatorsSuitUrls() {
        return most(
                urlRows,
                row -> row.cell(0).matches(".*([?#]|/@).*")
                        || row.cell(row.cells.size() - 1).matches(".*(/|=|\\.\\p{Alpha}{2,4}$).*"));
    }

    /** @param wanted the URL column's name or number, if the user gave it */
    Layout layout(@Nullable String wanted, String listName) {
        List<Integer> candidates = candidates();
        int column = wanted != null ? named(wanted, listName) : candidates.getFirst();
        SampleRow header =
                wanted == null ? header(column) : headerNaming(wanted).orElseGet(() -> header(column));
        List<String> names = header == null ? List.of() : Labels.distinct(header.cells);
        if (wanted == null && candidates.size() > 1) {
            throw Failure.badInput(listName + " has URLs in the columns "
                    + candidates.stream()
                            .map(each -> each < names.size() ? "'" + names.get(each) + "'" : String.valueOf(each + 1))
                            .collect(Collectors.joining(" and "))
                    + ". Choose one with --url-column");
        }
        return new Layout(cells, column, names, header == null ? 1 : header.lastLine + 1, hashIsData);
    }

    /** The columns that are at least half as full of URLs as the best. */
    private List<Integer> candidates() {
        int[] scores = IntStream.range(0, Math.max(1, width(urlRows)))
                .map(column -> urlRows.stream()
                        .mapToInt(row -> Layout.urlScore(row.cell(column)))
                        .sum())
                .toArray();
        int best = IntStream.of(scores).max().orElseThrow();
        return IntStream.range(0, scores.length)
                .filter(column -> 2 * scores[column] >= best)
                .boxed()
                .toList();
    }

    private int named(String wanted, String listName) {
        Optional<SampleRow> header = headerNaming(wanted);
        if (header.isPresent()) {
            return indexOf(wanted, header.get());
        }
        if (wanted.matches("[1-9]\\d{0,4}") && (rows.isEmpty() || Integer.parseInt(wanted) <= width(rows))) {
            return Integer.parseInt(wanted) - 1;
        }
        SampleRow found = header(candidates().getFirst());
        throw Failure.badInput("--url-column: " + listName + " has no column '" + wanted + "'. "
                + (found == null
                        ? "It has no header, and its last column is " + width(rows)
                        : "Its columns are " + String.join(", ", found.cells)));
    }

    private Optional<SampleRow> headerNaming(String wanted) {
        return wanted.matches("\\d+")
                ? Optional.empty()
                : top().filter(row -> indexOf(wanted, row) >= 0).findFirst();
    }

    boolean hasColumnNamed(String wanted) {
        return headerNaming(wanted).isPresent();
    }

    private @Nullable SampleRow header(int urlColumn) {
        return top().filter(row -> Labels.headerScore(row.cells, urlColumn) > 0)
                .max(Comparator.comparingInt(row -> Labels.headerScore(row.cells, urlColumn)))
                .orElse(null);
    }

    /** The rows above the first URL. A column named # makes no comment of its header. */
    private Stream<SampleRow> top() {
        return rows.stream()
                .filter(row ->
                        hashIsData || !row.commented || row.cell(0).strip().equals("#"))
                .takeWhile(row -> !row.hasUrl());
    }

    private boolean cannotBeOneUrl(SampleRow row) {
        String line = ListedUrl.trim(row.start.text());
        boolean endsInHost = row.cell(0).strip().matches("(?i)(https?://)?[^/?#]*");
        return separator() == '\t'
                ? line.indexOf('\t') >= 0
                : endsInHost
                        || line.endsWith(String.valueOf(separator()))
                        || line.contains("\"")
                        || row.cells.stream()
                                .skip(1)
                                .anyMatch(cell -> cell.contains(" ")
                                        || (Layout.urlScore(cell) == 3
                                                && !row.cell(0).contains("=http")));
    }

    private static int indexOf(String name, SampleRow header) {
        return header.cells.stream()
                .map(cell -> ListedUrl.trim(cell).equalsIgnoreCase(name.strip()))
                .toList()
                .indexOf(true);
    }

    private static int width(List<SampleRow> rows) {
        return rows.stream().mapToInt(row -> row.cells.size()).max().orElse(0);
    }

    private static boolean most(List<SampleRow> rows, Predicate<SampleRow> test) {
        return 2 * rows.stream().filter(test).count() > rows.size();
    }
}

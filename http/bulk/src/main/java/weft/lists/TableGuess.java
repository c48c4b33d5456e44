package weft.lists;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.advice.Explanation;
import weft.http.advice.Setting;
import weft.http.url.ListedUrl;
import weft.lists.Lines.Line;

/** The first lines of a list, read as a table with one separator. */
final class TableGuess {
    /** Why the list would be this table, weakest first. */
    enum Evidence {
        NONE,
        /** Every row is a URL and then some separators. */
        RAGGED,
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
    private final List<SampleRow> urlRows;
    private final OptionalInt headerLine;

    /** The header's line is given if the user has named it, with 0 for none. */
    TableGuess(char separator, List<Line> sample, OptionalInt headerLine) {
        this.cells = new Cells(separator);
        this.headerLine = headerLine;
        for (ArrayDeque<Line> lines = new ArrayDeque<>(sample); !lines.isEmpty(); ) {
            Line line = lines.remove();
            boolean commented = Layout.isComment(line, cells);
            List<String> row = commented ? null : cells.read(line, lines::poll, lines::push);
            long lastLine = lines.isEmpty()
                    ? sample.getLast().number()
                    : lines.element().number() - 1;
            if (!Layout.isBlank(line, cells) && line.number() >= headerLine.orElse(0)) {
                rows.add(new SampleRow(line, lastLine, row != null ? row : cells.readAlone(line), commented));
            }
        }
        this.urlRows =
                rows.stream().filter(row -> row.hasUrl() && !row.commented).toList();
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
        if (split.size() < urlRows.size()) {
            return Evidence.NONE;
        }
        return split.stream()
                        .allMatch(row ->
                                row.cells.size() == split.getFirst().cells.size())
                ? Evidence.REGULAR
                : Evidence.RAGGED;
    }

    /** Whether the separators stand where URLs often have them: in a query, in a folder's name, or in a map's position. */
    boolean separatorsSuitUrls() {
        return most(
                urlRows,
                row -> row.cell(0).matches("(?s).*([?#]|/@).*")
                        || row.cell(row.cells.size() - 1).matches("(?s).*(/|=|\\.\\p{Alpha}{2,4}$).*"));
    }

    /** @param wanted the URL column's name or number, if the user gave it */
    Layout layout(@Nullable String wanted, String listName) {
        List<Integer> candidates = candidates();
        int column = wanted != null ? named(wanted, listName) : candidates.getFirst();
        SampleRow header =
                wanted == null ? header(column) : headerNaming(wanted).orElseGet(() -> header(column));
        List<String> names = header == null ? List.of() : Labels.distinct(header.cells);
        if (wanted == null && candidates.size() > 1) {
            throw new ListException(Explanation.of(
                    listName + " has URLs in the columns "
                            + candidates.stream()
                                    .map(each -> each < names.size()
                                            ? "'" + names.get(each) + "'"
                                            : String.valueOf(each + 1))
                                    .collect(Collectors.joining(" and "))
                            + ". Choose one with ",
                    Setting.of("urlColumn")));
        }
        return new Layout(cells, column, names, header == null ? 1 : header.lastLine + 1);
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
        throw new ListException(Explanation.of(
                Setting.of("urlColumn"),
                ": " + listName + " has no column '" + wanted + "'. "
                        + (found == null
                                ? "It has no header, and its last column is " + width(rows)
                                : "Its columns are " + String.join(", ", found.cells))));
    }

    private Optional<SampleRow> headerNaming(String wanted) {
        return mayBeHeader(row -> row.cells.stream().anyMatch(cell -> Layout.urlScore(cell) == 3))
                .filter(row -> !wanted.matches("\\d+") && indexOf(wanted, row) >= 0)
                .findFirst();
    }

    boolean hasColumnNamed(String wanted) {
        return headerNaming(wanted).isPresent();
    }

    /** On a tie, picks the earliest row, since a row taken for the header is lost, with those above it. */
    private @Nullable SampleRow header(int urlColumn) {
        int width = Math.max(2, width(urlRows));
        ToIntFunction<SampleRow> score =
                row -> headerLine.isPresent() ? 1 : Labels.headerScore(row.cells, urlColumn, width);
        return mayBeHeader(row -> Layout.urlScore(row.cell(urlColumn)) > 0)
                .filter(row -> score.applyAsInt(row) > 0)
                .max(Comparator.comparingInt(score))
                .orElse(null);
    }

    /** A column named # makes no comment of its header. */
    private Stream<SampleRow> mayBeHeader(Predicate<SampleRow> isData) {
        if (headerLine.isPresent()) {
            return rows.stream().filter(row -> row.start.number() == headerLine.getAsInt());
        }
        return rows.stream()
                .filter(row -> !row.commented || row.cell(0).strip().equals("#"))
                .takeWhile(isData.negate());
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

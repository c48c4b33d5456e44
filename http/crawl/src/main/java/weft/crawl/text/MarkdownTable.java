package weft.crawl.text;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table, while its cells come in as Markdown. One that only lays a page out gives just their contents. */
final class MarkdownTable {
    /** Spans are filled with empty cells, up to so many for each real one, so that a small page cannot make a huge table. */
    private static final int MOST_PADDING_PER_CELL = 20;

    private static final Pattern FENCE = Pattern.compile("\\s*+(`{3,}+)[\\w+#-]*+");

    private final List<List<String>> rows = new ArrayList<>();

    /** For each column, the last row that a cell from above reaches into. */
    private final Map<Integer, Integer> spannedUntil = new HashMap<>();

    private final StringJoiner code = new StringJoiner("\n");
    private boolean laysOut;
    private boolean hasHeader;
    private int columns;
    private int cells;
    private long paddingLeft;

    void markAsLayout() {
        laysOut = true;
    }

    void noteHeaderCell() {
        hasHeader = true;
    }

    void addLineOfCode(String line) {
        code.add(line.stripTrailing());
    }

    /** Empty unless the table is a listing. */
    String code() {
        return code.toString();
    }

    void startRow() {
        rows.add(new ArrayList<>());
    }

    void addCell(String markdown, int columnSpan, int rowSpan) {
        if (rows.isEmpty()) {
            startRow();
        }
        List<String> row = rows.getLast();
        cells++;
        paddingLeft += MOST_PADDING_PER_CELL;
        while (paddingLeft > 0 && spannedUntil.getOrDefault(row.size(), 0) >= rows.size()) {
            pad(row);
        }
        int first = row.size();
        row.add(markdown);
        while (paddingLeft > 0 && row.size() < first + columnSpan) {
            pad(row);
        }
        if (rowSpan > 1) {
            IntStream.range(first, row.size()).forEach(column -> spannedUntil.put(column, rows.size() + rowSpan - 1));
        }
        columns = Math.max(columns, row.size());
    }

    /** The first row is the header, since Markdown has no table without one. */
    String render() {
        rows.removeIf(row -> row.stream().allMatch(String::isEmpty));
        if (laysOut
                || rows.isEmpty()
                || cells == 1
                || (!hasHeader && (columns == 1 || rows.size() == 1) && hasCodeBlock())) {
            return allCells().filter(cell -> !cell.isEmpty()).collect(Collectors.joining("\n\n"));
        }
        rows.getFirst().addAll(Collections.nCopies(columns - rows.getFirst().size(), ""));
        rows.add(1, Collections.nCopies(columns, "---"));
        return rows.stream()
                .map(row -> row.stream().map(MarkdownTable::onOneLine).collect(Collectors.joining(" | ", "| ", " |")))
                .collect(Collectors.joining("\n"));
    }

    private void pad(List<String> row) {
        row.add("");
        paddingLeft--;
    }

    private Stream<String> allCells() {
        return rows.stream().flatMap(List::stream);
    }

    private boolean hasCodeBlock() {
        return allCells().flatMap(String::lines).anyMatch(FENCE.asMatchPredicate());
    }

    /** A cell can hold no block, so each line of code becomes a span. */
    private static String onOneLine(String cell) {
        StringJoiner joined = new StringJoiner("<br>");
        String openFence = "";
        for (String line : cell.lines().filter(each -> !each.isBlank()).toList()) {
            Matcher fence = FENCE.matcher(line);
            if (fence.matches() && (openFence.isEmpty() || openFence.equals(fence.group(1)))) {
                openFence = openFence.isEmpty() ? fence.group(1) : "";
            } else {
                // A bar at the start of a line has been escaped already.
                String text = openFence.isEmpty() ? line.strip() : MarkdownLine.asCode(line);
                joined.add(text.startsWith("\\|") ? text.substring(1) : text);
            }
        }
        return joined.toString().replace("|", "\\|");
    }
}

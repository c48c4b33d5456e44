package weft.lists;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import weft.lists.SheetRanges.Link;
import weft.lists.SheetRows.Cell;

/** A sheet as a temporary CSV file, a line to a row, so that the table reader can do the rest. */
final class SheetTable implements Closeable {
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[^\",\r\n]*+");

    /** A cell that is shown down to that row. */
    private record Merged(String text, int lastRow) {}

    private final Scratch csv = new Scratch();
    private final SheetSurvey survey;
    private final String listName;
    private final Workbook.Wanted wanted;
    private final Map<Integer, Merged> merged = new HashMap<>();
    private final LongNumbers longNumbers = new LongNumbers();

    private SheetTable(SheetSurvey survey, String listName, Workbook.Wanted wanted) throws IOException {
        this.survey = survey;
        this.listName = listName;
        this.wanted = wanted;
    }

    static SheetTable write(SheetRows rows, SheetSurvey survey, String listName, Workbook.Wanted wanted)
            throws IOException, XMLStreamException {
        SheetTable table = new SheetTable(survey, listName, wanted);
        try {
            Writer out = new BufferedWriter(new OutputStreamWriter(table.csv.output(), UTF_8));
            int line = 1;
            for (List<Cell> row = rows.next(); row != null; row = rows.next()) {
                int number = rows.rowNumber();
                out.write("\n".repeat(Math.max(0, number - line)) + table.lineOf(row, number) + "\n");
                line = number + 1;
            }
            out.flush();
            return table;
        } catch (Throwable failed) {
            table.close();
            throw failed;
        }
    }

    InputStream input() {
        return csv.input();
    }

    /** See {@link LongNumbers#roundedCells}. */
    Map<Integer, String> roundedCells() {
        return longNumbers.roundedCells(survey.firstColumn());
    }

    @Override
    public void close() throws IOException {
        csv.close();
    }

    private String lineOf(List<Cell> row, int rowNumber) {
        int width = row.stream().mapToInt(cell -> cell.column() + 1).max().orElse(0);
        String[] cells = new String[Math.max(width, survey.endColumn())];
        Arrays.fill(cells, "");
        for (Cell cell : row) {
            String text = textOrLink(cell, row);
            cells[cell.column()] = text;
            longNumbers.note(cell);
            // To repeat a URL, or a header of two rows, would make requests that nobody has listed.
            if (cell.lastRow() > rowNumber && Layout.urlScore(text) < 3 && !wanted.isNamedBy(text)) {
                merged.put(cell.column(), new Merged(text, cell.lastRow()));
            }
        }
        merged.values().removeIf(above -> above.lastRow < rowNumber);
        if (Stream.of(cells).anyMatch(text -> !text.isEmpty())) {
            merged.forEach((column, above) ->
                    Arrays.fill(cells, Math.min(column, cells.length), Math.min(column + 1, cells.length), above.text));
        }
        int end = cells.length;
        while (end > survey.endColumn() && cells[end - 1].isEmpty()) {
            end--;
        }
        return Arrays.stream(cells, Math.min(survey.firstColumn(), end), end)
                .map(SheetTable::quoted)
                .collect(Collectors.joining(","));
    }

    /** A whole URL is taken as it is shown, since a cell that has been typed over keeps its old link. */
    private String textOrLink(Cell cell, List<Cell> row) {
        Link link = cell.link();
        if (link == null && cell.lacksValue()) {
            throw new ListException("the formula in cell " + cell.address() + " of " + listName
                    + " has never been worked out. Open the workbook in Excel or LibreOffice, and save it");
        }
        if (link == null
                || !wanted.hasUrls()
                || Layout.urlScore(cell.text()) == 3
                || !survey.followsLinksIn(cell.column())
                || isLinkOfAnother(cell, link, row)) {
            return cell.text();
        }
        if (link.url().isEmpty()) {
            throw new ListException("the link in cell " + cell.address() + " of " + listName
                    + " is worked out by a formula. Put the URLs in a column of their own");
        }
        return link.url();
    }

    /** A link over several cells of a row is the URL of one of them, and the others keep their text. */
    private boolean isLinkOfAnother(Cell cell, Link link, List<Cell> row) {
        CellRange range = link.range();
        return range.left() < range.right()
                && row.stream()
                        .filter(other -> other.link() != null && range.hasColumn(other.column()))
                        .anyMatch(other -> survey.byUrlColumn().compare(other, cell) > 0);
    }

    private static String quoted(String cell) {
        return NEEDS_NO_QUOTES.matcher(cell).matches() ? cell : '"' + cell.replace("\"", "\"\"") + '"';
    }
}

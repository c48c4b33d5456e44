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
import org.dhatim.fastexcel.reader.CellRangeAddress;
import weft.lists.SheetXml.Link;
import weft.lists.SheetXml.SheetCell;
import weft.lists.Workbook.Survey;

/** A sheet as a temporary CSV file, a line to a row, so that the table reader can do the rest. */
final class SheetTable implements Closeable {
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[^\",\r\n]*+");

    /** A cell that is shown down to that row. */
    private record Merged(String text, int lastRow) {}

    /** Whether a column's long numbers have lost digits, in rising order of proof. One in ten whole ids ends in a zero too. */
    private enum Evidence {
        ENDS_IN_ZERO,
        WHOLE,
        ROUNDED
    }

    private record Finding(Evidence evidence, String address) {}

    private final Scratch csv = new Scratch();
    private final Survey survey;
    private final String listName;
    private final Workbook.Wanted wanted;
    private final Map<Integer, Merged> merged = new HashMap<>();
    private final Map<Integer, Finding> longNumbers = new HashMap<>();
    private int nextRow;

    private SheetTable(Survey survey, String listName, Workbook.Wanted wanted) throws IOException {
        this.survey = survey;
        this.listName = listName;
        this.wanted = wanted;
    }

    static SheetTable write(SheetXml sheet, Survey survey, String listName, Workbook.Wanted wanted)
            throws IOException, XMLStreamException {
        SheetTable table = new SheetTable(survey, listName, wanted);
        try {
            Writer out = new BufferedWriter(new OutputStreamWriter(table.csv.output(), UTF_8));
            sheet.forEachRow(Integer.MAX_VALUE, (row, cells) -> {
                out.write("\n".repeat(Math.max(0, row - table.nextRow)) + table.lineOf(cells, row) + "\n");
                table.nextRow = row + 1;
            });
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

    /**
     * Names a cell in each column whose long numbers have lost their last digits, so that each would stand for another id. Excel
     * puts zeros after the 15th digit of what is typed. Other programs keep every digit, or as many as a double has.
     */
    Map<Integer, String> roundedCells() {
        Map<Integer, String> cells = new HashMap<>();
        longNumbers.forEach((column, finding) -> {
            if (finding.evidence != Evidence.WHOLE) {
                cells.put(column - survey.firstColumn(), finding.address);
            }
        });
        return cells;
    }

    @Override
    public void close() throws IOException {
        csv.close();
    }

    private String lineOf(List<SheetCell> row, int rowNumber) {
        int width = row.stream().mapToInt(cell -> cell.column() + 1).max().orElse(0);
        String[] cells = new String[Math.max(width, survey.endColumn())];
        Arrays.fill(cells, "");
        for (SheetCell cell : row) {
            String text = textOrLink(cell, row);
            cells[cell.column()] = text;
            noteLongNumber(cell);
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

    private void noteLongNumber(SheetCell cell) {
        if (cell.number() == null || Math.abs(Double.parseDouble(cell.number())) < CellText.LEAST_OF_16_DIGITS) {
            return;
        }
        Evidence ending = cell.text().endsWith("0") ? Evidence.ENDS_IN_ZERO : Evidence.WHOLE;
        longNumbers.merge(
                cell.column(),
                new Finding(
                        CellText.hasEveryDigit(cell.number()) ? ending : Evidence.ROUNDED,
                        cell.address().toString()),
                (old, next) -> next.evidence.compareTo(old.evidence) > 0 ? next : old);
    }

    /** A whole URL is taken as it is shown, since a cell that has been typed over keeps its old link. */
    private String textOrLink(SheetCell cell, List<SheetCell> row) {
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
    private boolean isLinkOfAnother(SheetCell cell, Link link, List<SheetCell> row) {
        CellRangeAddress range = link.range();
        return range.getFirstColumn() < range.getLastColumn()
                && row.stream()
                        .filter(other -> other.link() != null && range.containsColumn(other.column()))
                        .anyMatch(other -> survey.byUrlColumn().compare(other, cell) > 0);
    }

    private static String quoted(String cell) {
        return NEEDS_NO_QUOTES.matcher(cell).matches() ? cell : '"' + cell.replace("\"", "\"\"") + '"';
    }
}

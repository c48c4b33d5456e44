package weft.lists;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import weft.lists.SheetRanges.Link;

/** One pass over a sheet, which holds only the current row. */
final class SheetRows implements AutoCloseable {
    private static final Pattern HYPERLINK =
            Pattern.compile("(?is)[\\s=]*+HYPERLINK\\(\\s*+(?:\"((?:[^\"]|\"\")*+)\"\\s*+[,)])?.*");

    /**
     * @param number as it is written, if the cell holds one
     * @param link its URL is empty if a formula works it out
     * @param lacksValue true for a formula that was saved without its result
     * @param lastRow is further down if the cell is merged
     */
    record Cell(
            int row,
            int column,
            String text,
            @Nullable String number,
            @Nullable Link link,
            boolean lacksValue,
            int lastRow) {
        String address() {
            return CellRange.lettersOf(column) + row;
        }
    }

    private final XmlPart xml;
    private final CellText texts;
    private final SheetRanges ranges;
    private final List<Link> linksOfRow = new ArrayList<>();
    private final Map<Integer, Integer> lastRowsOfMerged = new HashMap<>();

    /** A formula that was filled down is written once, and the cells below give only its id. */
    private final Map<String, String> sharedLinkFormulas = new HashMap<>();

    private int linksPassed;
    private int mergedPassed;
    private int row;

    SheetRows(XmlPart xml, CellText texts, SheetRanges ranges) {
        this.xml = xml;
        this.texts = texts;
        this.ranges = ranges;
    }

    /** The number of the row that {@link #next} returned, from 1. A sheet leaves out its empty rows. */
    int rowNumber() {
        return row;
    }

    /** Returns null at the end. */
    @Nullable
    List<Cell> next() throws XMLStreamException {
        while (xml.next()) {
            if (xml.is("row")) {
                String number = xml.attribute("r");
                row = number.isEmpty() ? row + 1 : rangeOf("A" + number).top();
                advanceRanges();
                List<Cell> cells = new ArrayList<>();
                while (xml.nextWithin("row")) {
                    if (xml.is("c")) {
                        cells.add(readCell(cells.isEmpty() ? 0 : cells.getLast().column + 1));
                    }
                }
                return cells;
            }
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        xml.close();
    }

    private void advanceRanges() {
        List<Link> links = ranges.links();
        while (linksPassed < links.size() && links.get(linksPassed).range().top() <= row) {
            linksOfRow.add(links.get(linksPassed++));
        }
        linksOfRow.removeIf(link -> link.range().bottom() < row);

        lastRowsOfMerged.clear();
        List<CellRange> merged = ranges.merged();
        while (mergedPassed < merged.size() && merged.get(mergedPassed).top() <= row) {
            CellRange range = merged.get(mergedPassed++);
            if (range.top() == row) {
                lastRowsOfMerged.put(range.left(), range.bottom());
            }
        }
    }

    private Cell readCell(int nextColumn) throws XMLStreamException {
        String address = xml.attribute("r");
        int column = address.isEmpty() ? nextColumn : rangeOf(address).left();
        String type = xml.attribute("t");
        String style = xml.attribute("s");
        String formula = null;
        String value = null;
        while (xml.nextWithin("c")) {
            switch (xml.name()) {
                case "f" -> formula = readFormula();
                case "v" -> value = xml.text();
                case "is" -> value = xml.richText();
                default -> {}
            }
        }
        // Only a formula that gives a text can have an empty result.
        boolean lacksValue = formula != null && (value == null || (value.isBlank() && !type.matches("str|inlineStr")));
        String text = value == null ? "" : texts.of(type, style, value);
        return new Cell(
                row,
                column,
                text,
                value != null && CellText.isNumber(type, value.strip()) ? value.strip() : null,
                linkAt(column, formula, text),
                lacksValue,
                lastRowsOfMerged.getOrDefault(column, row));
    }

    private String readFormula() throws XMLStreamException {
        String sharedId = xml.attribute("si");
        String formula = xml.text();
        if (formula.isBlank()) {
            return sharedLinkFormulas.getOrDefault(sharedId, "");
        }
        if (!sharedId.isEmpty() && HYPERLINK.matcher(formula).matches()) {
            sharedLinkFormulas.put(sharedId, formula);
        }
        return formula;
    }

    /** The link of a merged cell also covers the empty cells under it, which must not repeat it. */
    private @Nullable Link linkAt(int column, @Nullable String formula, String text) {
        Matcher call = formula == null ? null : HYPERLINK.matcher(formula);
        if (call != null && call.matches()) {
            String url = call.group(1) == null ? "" : call.group(1).replace("\"\"", "\"");
            return new Link(new CellRange(row, column, row, column), url);
        }
        for (Link link : linksOfRow.reversed()) {
            CellRange range = link.range();
            if (range.startsAt(row, column) || (!text.isBlank() && range.hasColumn(column))) {
                return link;
            }
        }
        return null;
    }

    private static CellRange rangeOf(String address) throws XMLStreamException {
        return CellRange.parse(address).orElseThrow(() -> new XMLStreamException("a cell has no valid address"));
    }
}

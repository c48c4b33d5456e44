package weft.lists;

import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLStreamException;
import weft.lists.SheetRows.Cell;

/** What the columns at the top of a sheet hold. */
final class SheetSurvey {
    private static final int ROWS_SURVEYED = 1000;

    private final BitSet filled = new BitSet();
    private final BitSet named = new BitSet();
    private final BitSet showingUrls = new BitSet();
    private final Map<Integer, Integer> shownUrls = new HashMap<>();
    private final Map<Integer, Integer> hiddenUrls = new HashMap<>();
    private boolean hasUrls;

    SheetSurvey(SheetRows rows, Workbook.Wanted wanted) throws XMLStreamException {
        List<Cell> row;
        for (int count = 0; count < ROWS_SURVEYED && (row = rows.next()) != null; count++) {
            row.forEach(cell -> note(cell, wanted));
        }
        // A source's URL in the title makes no column of URLs.
        int mostHidden =
                hiddenUrls.values().stream().max(Comparator.naturalOrder()).orElse(0);
        shownUrls.forEach((column, count) -> showingUrls.set(column, 2 * count > mostHidden));
    }

    private void note(Cell cell, Workbook.Wanted wanted) {
        int urlScore = Layout.urlScore(cell.text());
        if (urlScore == 3 || cell.link() != null) {
            (urlScore == 3 ? shownUrls : hiddenUrls).merge(cell.column(), 1, Integer::sum);
        }
        hasUrls |= urlScore > 0 || cell.link() != null;
        if (!cell.text().isBlank()) {
            filled.set(cell.column());
        }
        if (wanted.isNamedBy(cell.text())) {
            named.set(cell.column());
        }
    }

    /** Empty columns on the left are no part of the table. */
    int firstColumn() {
        return Math.max(0, filled.nextSetBit(0));
    }

    /** One past the last column that is filled. */
    int endColumn() {
        return filled.length();
    }

    boolean hasUrls() {
        return hasUrls;
    }

    boolean hasWantedName() {
        return !named.isEmpty();
    }

    /** A name that links to its page stays a name, as long as some other column has the URLs. */
    boolean followsLinksIn(int column) {
        return showingUrls.isEmpty() || showingUrls.get(column) || named.get(column);
    }

    /** The greater cell is the likelier to be in the column of URLs. On a tie, that is the left one. */
    Comparator<Cell> byUrlColumn() {
        return Comparator.comparing((Cell cell) -> named.get(cell.column()))
                .thenComparing(cell -> showingUrls.get(cell.column()))
                .thenComparingInt(cell -> hiddenUrls.getOrDefault(cell.column(), 0))
                .thenComparingInt(cell -> -cell.column());
    }
}

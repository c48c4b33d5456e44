package weft.lists;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import weft.lists.SheetRows.Cell;

/**
 * Finds the columns whose long numbers have lost their last digits, so that each would stand for another id. Excel puts zeros
 * after the 15th digit of what is typed. Other programs keep every digit, or as many as a double has.
 */
final class LongNumbers {
    private static final double LEAST_OF_16_DIGITS = 1e15;
    private static final double LEAST_INEXACT = 0x1p53;
    private static final Pattern INTEGER = Pattern.compile("-?\\d++");

    /** In rising order of proof. One in ten whole ids ends in a zero too. */
    private enum Evidence {
        ENDS_IN_ZERO,
        WHOLE,
        ROUNDED
    }

    private record Finding(Evidence evidence, String address) {}

    private final Map<Integer, Finding> byColumn = new HashMap<>();

    /** Whether the number is written with more than 15 digits before its point, none of them left to the exponent. */
    static boolean hasEveryDigit(String written) {
        double size = Math.abs(Double.parseDouble(written));
        return size >= LEAST_OF_16_DIGITS
                && (size < LEAST_INEXACT || INTEGER.matcher(written).matches());
    }

    void note(Cell cell) {
        if (cell.number() == null || Math.abs(Double.parseDouble(cell.number())) < LEAST_OF_16_DIGITS) {
            return;
        }
        Evidence ending = cell.text().endsWith("0") ? Evidence.ENDS_IN_ZERO : Evidence.WHOLE;
        byColumn.merge(
                cell.column(),
                new Finding(hasEveryDigit(cell.number()) ? ending : Evidence.ROUNDED, cell.address()),
                (old, next) -> next.evidence.compareTo(old.evidence) > 0 ? next : old);
    }

    /** The address of one such cell for each column, counted from {@code firstColumn}. */
    Map<Integer, String> roundedCells(int firstColumn) {
        Map<Integer, String> cells = new HashMap<>();
        byColumn.forEach((column, finding) -> {
            if (finding.evidence != Evidence.WHOLE) {
                cells.put(column - firstColumn, finding.address);
            }
        });
        return cells;
    }
}

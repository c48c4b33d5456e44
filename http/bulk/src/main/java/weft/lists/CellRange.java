package weft.lists;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A rectangle of a sheet, edges included. Rows count from 1, and columns from 0. */
record CellRange(int top, int left, int bottom, int right) {
    private static final String CELL = "\\$?([A-Z]{1,3})\\$?(\\d{1,7})";
    private static final Pattern RANGE = Pattern.compile(CELL + "(?::" + CELL + ")?", Pattern.CASE_INSENSITIVE);

    /** From {@code B2:C4}, or just {@code B2}. */
    static Optional<CellRange> parse(String reference) {
        Matcher range = RANGE.matcher(reference);
        if (!range.matches()) {
            return Optional.empty();
        }
        int last = range.group(3) == null ? 1 : 3;
        return Optional.of(new CellRange(
                Integer.parseInt(range.group(2)),
                columnOf(range.group(1)),
                Integer.parseInt(range.group(last + 1)),
                columnOf(range.group(last))));
    }

    static String lettersOf(int column) {
        return (column < 26 ? "" : lettersOf(column / 26 - 1)) + (char) ('A' + column % 26);
    }

    boolean startsAt(int row, int column) {
        return row == top && column == left;
    }

    boolean hasColumn(int column) {
        return left <= column && column <= right;
    }

    private static int columnOf(String letters) {
        int number = 0;
        for (int i = 0; i < letters.length(); i++) {
            number = number * 26 + Character.toUpperCase(letters.charAt(i)) - 'A' + 1;
        }
        return number - 1;
    }
}

package weft.lists;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;

/** The web links behind a sheet's cells: those that were inserted, and HYPERLINK's. */
record SheetLinks(Map<String, String> byCell) {
    private static final Pattern FORMULA =
            Pattern.compile("(?is)\\s*+HYPERLINK\\(\\s*+(?:\"((?:[^\"]|\"\")*+)\"\\s*+[,)])?.*");

    boolean hasLink(Cell cell) {
        return byCell.containsKey(cell.getAddress().toString())
                || formulaIn(cell).matches();
    }

    /** Empty if a formula works it out. */
    Optional<String> targetOf(Cell cell) {
        Matcher formula = formulaIn(cell);
        return formula.matches()
                ? Optional.ofNullable(formula.group(1)).map(url -> url.replace("\"\"", "\""))
                : Optional.ofNullable(byCell.get(cell.getAddress().toString()));
    }

    private static Matcher formulaIn(Cell cell) {
        return FORMULA.matcher(Objects.requireNonNullElse(cell.getFormula(), ""));
    }
}

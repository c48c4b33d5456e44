package weft.lists;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;

/** A workbook's cell as text. Dates are in ISO form, and numbers have all their digits and no more. */
final class CellText {
    /** As many as Excel keeps, so that 0.1 + 0.2 is 0.3. */
    private static final MathContext DIGITS = new MathContext(15);

    private static final Pattern NO_PART_OF_A_DATE = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|\\\\.");
    private static final Set<Integer> BUILT_IN_DATES = Set.of(14, 15, 16, 17, 22);

    private CellText() {}

    static String of(Cell cell) {
        return switch (cell.getValue()) {
            case null -> Objects.requireNonNullElse(cell.getRawValue(), "");
            case BigDecimal number ->
                cell.getType() == CellType.NUMBER && isDate(cell) ? dateIn(cell) : numberIn(cell, number);
            case Boolean truth -> truth ? "TRUE" : "FALSE";
            case Object other -> other.toString();
        };
    }

    private static boolean isDate(Cell cell) {
        Integer id = cell.getDataFormatId();
        String format = NO_PART_OF_A_DATE
                .matcher(Objects.requireNonNullElse(cell.getDataFormatString(), ""))
                .replaceAll("");
        return (id != null && BUILT_IN_DATES.contains(id)) || format.matches("(?i).*(yy|d).*");
    }

    private static String dateIn(Cell cell) {
        LocalDateTime time = cell.asDate();
        return time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? time.toLocalDate().toString()
                : time.toString();
    }

    /** A format such as 00000 is how a code keeps its leading zeros. */
    private static String numberIn(Cell cell, BigDecimal number) {
        String digits = number.round(DIGITS).stripTrailingZeros().toPlainString();
        String format = Objects.requireNonNullElse(cell.getDataFormatString(), "");
        return format.matches("0+") && digits.matches("\\d+")
                ? "0".repeat(Math.max(0, format.length() - digits.length())) + digits
                : digits;
    }
}

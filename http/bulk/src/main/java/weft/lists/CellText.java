package weft.lists;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;

/** A workbook's cell as text. Dates are in ISO form, and numbers have all their digits and no more. */
final class CellText {
    /** As many as Excel keeps, so that 0.1 + 0.2 is 0.3. */
    private static final MathContext DIGITS = new MathContext(15);

    private static final Pattern NO_PART_OF_A_DATE = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|\\\\.");
    private static final Set<Integer> BUILT_IN_DATES = Set.of(14, 15, 16, 17, 22);

    private static final Set<Integer> BUILT_IN_TIMES = Set.of(18, 19, 20, 21, 45, 46, 47);

    /** How a workbook writes a control character. */
    private static final Pattern ESCAPE = Pattern.compile("_x(00[01]\\p{XDigit}|005F)_");

    private CellText() {}

    static String of(Cell cell) {
        return switch (cell.getValue()) {
            case null -> Objects.requireNonNullElse(cell.getRawValue(), "");
            case BigDecimal number when isDate(cell) -> dateIn(cell);
            case BigDecimal number -> isTime(cell) ? timeIn(number) : numberIn(cell, number);
            case Boolean truth -> truth ? "TRUE" : "FALSE";
            case Object other ->
                ESCAPE.matcher(other.toString())
                        .replaceAll(code ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
        };
    }

    private static boolean isDate(Cell cell) {
        Integer id = cell.getDataFormatId();
        String format = NO_PART_OF_A_DATE
                .matcher(Objects.requireNonNullElse(cell.getDataFormatString(), ""))
                .replaceAll("");
        return (id != null && BUILT_IN_DATES.contains(id)) || format.matches("(?i).*(yy|d).*");
    }

    private static boolean isTime(Cell cell) {
        Integer id = cell.getDataFormatId();
        return (id != null && BUILT_IN_TIMES.contains(id))
                || Objects.requireNonNullElse(cell.getDataFormatString(), "").matches("(?i).*[hm]]?:(mm|ss).*");
    }

    /** A time is a share of a day. */
    private static String timeIn(BigDecimal days) {
        Duration time = Duration.ofSeconds(Math.round(days.doubleValue() * 86_400));
        return String.format(Locale.ROOT, "%02d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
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

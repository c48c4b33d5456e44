package weft.lists;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.jspecify.annotations.Nullable;

/** A workbook's cell as text. Dates are in ISO form, and numbers have all their digits and no more. */
final class CellText {
    /** As many as Excel shows, so that 0.1 + 0.2 is 0.3. */
    private static final MathContext DIGITS = new MathContext(15);

    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,400}\\.?\\d{0,400}|\\.\\d{1,400})([eE][-+]?\\d{1,3})?");

    /** How a workbook writes a control character. */
    private static final Pattern ESCAPE = Pattern.compile("_x(00[01]\\p{XDigit}|005F)_");

    /** Literals, padding, colours and locales, but not the [h] of a duration; and the zeros of a second's fraction. */
    private static final Pattern DECORATION = Pattern.compile(
            "\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|standard|boolean|am/pm|(?<=s)[.,]0+|(?<=s])[.,]0+");

    private static final int DAYS_TO_YEAR_10000 = 2_958_466;
    private static final Pattern INTEGER = Pattern.compile("-?\\d++");
    private static final double LEAST_INEXACT = 0x1p53;
    static final double LEAST_OF_16_DIGITS = 1e15;

    private enum Kind {
        NUMBER,
        DATE,
        TIME,
        /** The format's meaning depends on the language of whoever saved it, which the file does not give. */
        DATE_OR_TIME
    }

    /** @param leastDigits a format such as 00000 is how a code keeps its leading zeros */
    private record Format(Kind kind, int leastDigits) {}

    private final Map<String, Format> formats = new HashMap<>();

    /** @param codes the workbook's own formats, by id */
    CellText(Map<String, String> codes) {
        codes.forEach((id, code) -> formats.put(id, new Format(kindOf(code), code.matches("0+") ? code.length() : 0)));
    }

    String of(Cell cell) {
        String number = numberIn(cell);
        return switch (cell.getValue()) {
            case String text -> unescaped(text);
            case Boolean truth -> truth ? "TRUE" : "FALSE";
            case null, default -> number == null ? rawValueOf(cell) : ofNumber(cell, number);
        };
    }

    /** The number as it is written. fastexcel gives no value for one that has spaces around it. */
    static @Nullable String numberIn(Cell cell) {
        return (cell.getValue() == null || cell.getValue() instanceof BigDecimal)
                        && NUMBER.matcher(rawValueOf(cell)).matches()
                ? rawValueOf(cell)
                : null;
    }

    /** Whether the number is written with more than 15 digits before its point, none of them left to the exponent. */
    static boolean hasEveryDigit(String written) {
        double size = Math.abs(Double.parseDouble(written));
        return size >= LEAST_OF_16_DIGITS
                && (size < LEAST_INEXACT || INTEGER.matcher(written).matches());
    }

    static String unescaped(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
    }

    private static String rawValueOf(Cell cell) {
        return Objects.requireNonNullElse(cell.getRawValue(), "").strip();
    }

    /** Dates and times are counted in days. */
    private String ofNumber(Cell cell, String written) {
        int id = Objects.requireNonNullElse(cell.getDataFormatId(), 0);
        Format format = formats.computeIfAbsent(Integer.toString(id), _ -> new Format(builtInKind(id), 0));
        BigDecimal number = new BigDecimal(written);
        double days = number.doubleValue();
        if (format.kind != Kind.NUMBER && Math.abs(days) < DAYS_TO_YEAR_10000) {
            return format.kind == Kind.TIME || (format.kind == Kind.DATE_OR_TIME && days < 1)
                    ? timeText(Duration.ofSeconds(Math.round(days * 86_400)))
                    : dateText(cell.asDate());
        }
        String digits = (hasEveryDigit(written) ? number : number.round(DIGITS))
                .stripTrailingZeros()
                .toPlainString();
        return digits.length() < format.leastDigits && digits.matches("\\d+")
                ? "0".repeat(format.leastDigits - digits.length()) + digits
                : digits;
    }

    /** 27 to 36 and 50 to 58 are the Chinese, Japanese and Korean formats, and 71 to 81 the Thai ones. */
    private static Kind builtInKind(int id) {
        return switch (id) {
            case 14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58, 71, 72, 73, 74, 77, 81 -> Kind.DATE;
            case 18, 19, 20, 21, 32, 33, 45, 46, 47, 75, 76, 78, 79, 80 -> Kind.TIME;
            case 34, 35, 52, 53, 55, 56 -> Kind.DATE_OR_TIME;
            default -> Kind.NUMBER;
        };
    }

    private static Kind kindOf(String code) {
        String fields =
                DECORATION.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("").split(";", 2)[0];
        if (hasAny(fields, "0#?")) {
            return Kind.NUMBER;
        }
        // An e is the year of an era. An m is a month, unless there are hours or seconds.
        if (hasAny(fields, "yed") || (hasAny(fields, "m") && !hasAny(fields, "hs["))) {
            return Kind.DATE;
        }
        return hasAny(fields, "hms") ? Kind.TIME : Kind.NUMBER;
    }

    private static boolean hasAny(String text, String characters) {
        return characters.chars().anyMatch(each -> text.indexOf(each) >= 0);
    }

    private static String timeText(Duration signed) {
        Duration time = signed.abs();
        return (signed.isNegative() ? "-" : "")
                + String.format(
                        Locale.ROOT, "%02d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
    }

    private static String dateText(LocalDateTime time) {
        return time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? time.toLocalDate().toString()
                : time.toString();
    }
}

package weft.lists;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import weft.lists.NumberStyle.Kind;

/** A workbook's cell as text. Dates are in ISO form, and numbers have all their digits and no more. */
final class CellText {
    /** As many as Excel shows, so that 0.1 + 0.2 is 0.3. */
    private static final MathContext DIGITS = new MathContext(15);

    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,400}\\.?\\d{0,400}|\\.\\d{1,400})([eE][-+]?\\d{1,3})?");
    private static final Pattern ISO_DATE = Pattern.compile(
            "(?=.)(?<day>\\d{4}-\\d\\d-\\d\\d)?T?(?<time>\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,9})?)?)?\\d*Z?");

    /** How a workbook writes a control character. */
    private static final Pattern ESCAPE = Pattern.compile("_x(00[01]\\p{XDigit}|005F)_");

    private static final int DAYS_TO_YEAR_10000 = 2_958_466;

    /** In UTF-8, where a short one takes half the memory of a String. */
    private final List<byte[]> sharedStrings = new ArrayList<>();

    private final List<NumberStyle> styles;
    private final boolean countsFrom1904;

    CellText(WorkbookParts parts, String main, boolean countsFrom1904) throws IOException, XMLStreamException {
        this.countsFrom1904 = countsFrom1904;
        this.styles = NumberStyle.readAll(parts, parts.related(main, "styles", "styles.xml"));
        String strings = parts.related(main, "sharedStrings", "sharedStrings.xml");
        if (parts.has(strings)) {
            try (XmlPart xml = parts.openToHold(strings)) {
                while (xml.next()) {
                    if (xml.is("si")) {
                        sharedStrings.add(xml.richText().getBytes(UTF_8));
                    }
                }
            }
        }
    }

    static boolean isNumber(String type, String value) {
        return (type.isEmpty() || type.equals("n")) && NUMBER.matcher(value).matches();
    }

    /** From the cell's attributes {@code t} and {@code s}, and what it holds. */
    String of(String type, String style, String value) throws XMLStreamException {
        if (type.equals("str") || type.equals("inlineStr")) {
            return unescaped(value);
        }
        String token = value.strip();
        return switch (token.isEmpty() ? "" : type) {
            case "s" -> unescaped(sharedString(Integer.parseInt(token)));
            case "b" -> token.equals("1") || token.equalsIgnoreCase("true") ? "TRUE" : "FALSE";
            case "d" -> ofIsoDate(token, styleAt(style));
            default -> isNumber(type, token) ? ofNumber(token, styleAt(style)) : token;
        };
    }

    private String sharedString(int index) throws XMLStreamException {
        if (index >= sharedStrings.size()) {
            throw new XMLStreamException("a cell's text is missing from the shared strings");
        }
        return new String(sharedStrings.get(index), UTF_8);
    }

    private NumberStyle styleAt(String attribute) {
        int index = attribute.isEmpty() ? 0 : Integer.parseInt(attribute);
        return index < styles.size() ? styles.get(index) : NumberStyle.GENERAL;
    }

    private static String unescaped(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
    }

    /** Dates and times are counted in days. */
    private String ofNumber(String written, NumberStyle style) {
        BigDecimal number = new BigDecimal(written);
        double days = number.doubleValue();
        if (style.kind() != Kind.NUMBER && Math.abs(days) < DAYS_TO_YEAR_10000) {
            return style.kind() == Kind.TIME || (style.kind() == Kind.DATE_OR_TIME && days < 1)
                    ? timeText(Duration.ofSeconds(Math.round(days * 86_400)))
                    : dateText(dayZero(days).atStartOfDay().plus(Duration.ofMillis(Math.round(days * 86_400_000))));
        }
        String digits = (LongNumbers.hasEveryDigit(written) ? number : number.round(DIGITS))
                .stripTrailingZeros()
                .toPlainString();
        return digits.length() < style.leastDigits() && digits.matches("\\d+")
                ? "0".repeat(style.leastDigits() - digits.length()) + digits
                : digits;
    }

    /** Excel counts a 29 February 1900, as day 60. */
    private LocalDate dayZero(double days) {
        return countsFrom1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, days < 61 ? 31 : 30);
    }

    /** A Strict workbook spells its dates out, with the error of floating point, as in 09:29:59.9999999999968. */
    private static String ofIsoDate(String written, NumberStyle style) {
        if (written.startsWith("PT")) {
            return timeText(Duration.parse(written.replaceFirst("(\\.\\d{9})\\d+", "$1")));
        }
        Matcher iso = ISO_DATE.matcher(written);
        if (!iso.matches()) {
            return written;
        }
        Duration time = Duration.ofNanos(
                iso.group("time") == null
                        ? 0
                        : LocalTime.parse(iso.group("time")).toNanoOfDay());
        return iso.group("day") == null || style.kind() == Kind.TIME
                ? timeText(time)
                : dateText(LocalDate.parse(iso.group("day"))
                        .atStartOfDay()
                        .plus(time.plusNanos(500_000).truncatedTo(ChronoUnit.MILLIS)));
    }

    private static String timeText(Duration exact) {
        Duration time = exact.abs().plusMillis(500);
        return (exact.isNegative() ? "-" : "")
                + String.format(
                        Locale.ROOT, "%02d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
    }

    private static String dateText(LocalDateTime time) {
        return time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? time.toLocalDate().toString()
                : time.toString();
    }
}

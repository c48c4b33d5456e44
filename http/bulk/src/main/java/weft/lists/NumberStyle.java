package weft.lists;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;

/**
 * What a cell's format says that its number is.
 *
 * @param leastDigits a format such as 00000 is how a code keeps its leading zeros
 */
record NumberStyle(Kind kind, int leastDigits) {
    enum Kind {
        NUMBER,
        DATE,
        TIME,
        /** The format's meaning depends on the language of whoever saved it, which the file does not give. */
        DATE_OR_TIME
    }

    static final NumberStyle GENERAL = new NumberStyle(Kind.NUMBER, 0);

    /** Literals, padding, colours and locales, but not the [h] of a duration; and the zeros of a second's fraction. */
    private static final Pattern DECORATION = Pattern.compile(
            "\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|standard|boolean|am/pm|(?<=s)[.,]0+|(?<=s])[.,]0+");

    /** The style of each number that a cell's {@code s} can have. */
    static List<NumberStyle> readAll(WorkbookParts parts, String part) throws IOException, XMLStreamException {
        List<NumberStyle> styles = new ArrayList<>();
        if (!parts.has(part)) {
            return styles;
        }
        Map<String, NumberStyle> custom = new HashMap<>();
        try (XmlPart xml = parts.open(part)) {
            while (xml.next() && !xml.is("cellXfs")) {
                if (xml.is("numFmt")) {
                    custom.put(xml.attribute("numFmtId"), ofCode(xml.attribute("formatCode")));
                }
            }
            while (xml.nextWithin("cellXfs")) {
                if (xml.is("xf")) {
                    styles.add(custom.computeIfAbsent(xml.attribute("numFmtId"), NumberStyle::builtIn));
                }
            }
        }
        return styles;
    }

    /** 27 to 36 and 50 to 58 are the Chinese, Japanese and Korean formats, and 71 to 81 the Thai ones. */
    private static NumberStyle builtIn(String id) {
        return switch (id.matches("\\d\\d") ? Integer.parseInt(id) : 0) {
            case 14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58, 71, 72, 73, 74, 77, 81 ->
                new NumberStyle(Kind.DATE, 0);
            case 18, 19, 20, 21, 32, 33, 45, 46, 47, 75, 76, 78, 79, 80 -> new NumberStyle(Kind.TIME, 0);
            case 34, 35, 52, 53, 55, 56 -> new NumberStyle(Kind.DATE_OR_TIME, 0);
            default -> GENERAL;
        };
    }

    private static NumberStyle ofCode(String code) {
        String fields =
                DECORATION.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("").split(";", 2)[0];
        if (hasAny(fields, "0#?")) {
            return new NumberStyle(Kind.NUMBER, code.matches("0+") ? code.length() : 0);
        }
        // An e is the year of an era. An m is a month, unless there are hours or seconds.
        if (hasAny(fields, "yed") || (hasAny(fields, "m") && !hasAny(fields, "hs["))) {
            return new NumberStyle(Kind.DATE, 0);
        }
        return hasAny(fields, "hms") ? new NumberStyle(Kind.TIME, 0) : GENERAL;
    }

    private static boolean hasAny(String text, String characters) {
        return characters.chars().anyMatch(each -> text.indexOf(each) >= 0);
    }
}

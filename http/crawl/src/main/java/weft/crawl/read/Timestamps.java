package weft.crawl.read;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The dates of sitemaps and Atom (2026-01-31T09:30:00Z, or a start of that), and of RSS (Sat, 31 Jan 2026 09:30 GMT). */
final class Timestamps {
    private static final String TIME = "(?:[T\\s]\\s*+(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)"
            + "(?<fraction>\\.\\d++)?)?)?\\s*+(?<zone>[a-z]{1,3}|(?:gmt|utc)?[+-]\\d\\d(?::?\\d\\d)?)?";
    private static final Pattern W3C =
            Pattern.compile("(?i)(?<year>\\d{4})(?:-(?<month>\\d\\d?)(?:-(?<day>\\d\\d?))?)?" + TIME);
    private static final Pattern MAIL = Pattern.compile(
            "(?i)(?:[a-z]++,?\\s*+)?(?<day>\\d\\d?)\\s++(?<month>[a-z]{3})[a-z]*+\\s++(?<year>\\d{4}|\\d\\d)" + TIME);
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
    private static final Map<String, Integer> ZONE_HOURS =
            Map.of("edt", -4, "est", -5, "cdt", -5, "cst", -6, "mdt", -6, "mst", -7, "pdt", -7, "pst", -8);

    private Timestamps() {}

    /** Since the epoch, or 0 if it is no date. A time without a known zone is in UTC. */
    static long millisOf(String text) {
        Matcher parts = W3C.matcher(text);
        if (!parts.matches() && !parts.usePattern(MAIL).matches()) {
            return 0;
        }
        try {
            long seconds = LocalDate.of(year(parts), month(parts), number(parts, "day", 1))
                    .toEpochSecond(
                            LocalTime.of(
                                    number(parts, "hour", 0), number(parts, "minute", 0), number(parts, "second", 0)),
                            zone(parts));
            String fraction = Objects.requireNonNullElse(parts.group("fraction"), ".") + "000";
            return seconds * 1000 + Integer.parseInt(fraction, 1, 4, 10);
        } catch (DateTimeException _) {
            return 0;
        }
    }

    private static int year(Matcher parts) {
        int year = number(parts, "year", 0);
        if (parts.group("year").length() == 4) {
            return year;
        }
        return year + (year < 70 ? 2000 : 1900);
    }

    private static int month(Matcher parts) {
        return parts.pattern().equals(MAIL)
                ? MONTHS.indexOf(parts.group("month").toLowerCase(Locale.ROOT)) + 1
                : number(parts, "month", 1);
    }

    private static ZoneOffset zone(Matcher parts) {
        String zone = Objects.requireNonNullElse(parts.group("zone"), "").toLowerCase(Locale.ROOT);
        int sign = Math.max(zone.indexOf('+'), zone.indexOf('-'));
        return sign < 0 ? ZoneOffset.ofHours(ZONE_HOURS.getOrDefault(zone, 0)) : ZoneOffset.of(zone.substring(sign));
    }

    private static int number(Matcher parts, String group, int otherwise) {
        return parts.group(group) == null ? otherwise : Integer.parseInt(parts.group(group));
    }
}

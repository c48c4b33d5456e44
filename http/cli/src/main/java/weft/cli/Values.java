package weft.cli;

import static java.time.Duration.ofMillis;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options. */
final class Values {
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?|\\.\\d{1,9}) ?([a-z]*)");

    private Values() {}

    static final class Count implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 0);
        }
    }

    static final class Positive implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 1);
        }
    }

    static final class Time implements ITypeConverter<Duration> {
        private static final Map<String, Long> MILLIS =
                Map.of("", 1000L, "ms", 1L, "s", 1000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L);

        @Override
        public Duration convert(String text) {
            return ofMillis(amount(text, MILLIS, "a time above zero, such as 30, 500ms, 2m or 1h"));
        }
    }

    static final class Pause implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return text.matches("0+(\\.0*)?(ms|s)?") ? Duration.ZERO : new Time().convert(text);
        }
    }

    static final class Encoding implements ITypeConverter<Charset> {
        @Override
        public Charset convert(String name) {
            try {
                return Charset.forName(name);
            } catch (IllegalArgumentException _) {
                throw new TypeConversionException(
                        "'" + name + "' is not an encoding, such as UTF-16LE or windows-1252");
            }
        }
    }

    static final class Size implements ITypeConverter<Long> {
        private static final Map<String, Long> BYTES =
                Map.of("", 1L, "k", 1L << 10, "m", 1L << 20, "g", 1L << 30, "t", 1L << 40);

        @Override
        public Long convert(String text) {
            return amount(text.replaceFirst("(?i)i?b$", ""), BYTES, "a size above zero, such as 5000, 64K or 10G");
        }
    }

    private static int wholeNumber(String text, int least) {
        if (!text.matches("\\d{1,6}") || Integer.parseInt(text) < least) {
            throw new TypeConversionException("'" + text + "' is not a whole number from " + least + " to 999999");
        }
        return Integer.parseInt(text);
    }

    private static long amount(String text, Map<String, Long> units, String expected) {
        Matcher matcher = AMOUNT.matcher(text.toLowerCase(Locale.ROOT));
        Long unit = matcher.matches() ? units.get(matcher.group(2)) : null;
        if (unit == null || new BigDecimal(matcher.group(1)).signum() == 0) {
            throw new TypeConversionException("'" + text + "' is not " + expected);
        }
        return new BigDecimal(matcher.group(1))
                .multiply(BigDecimal.valueOf(unit))
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .setScale(0, RoundingMode.UP)
                .longValueExact();
    }
}

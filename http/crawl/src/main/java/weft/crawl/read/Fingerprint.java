package weft.crawl.read;

import java.text.DateFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weft.http.url.Url;

/**
 * Tells whether a page brings new text. Databases hold it.
 *
 * @param text a hash of the words and numbers; in a calendar, without the dates
 * @param words a hash of the words alone
 */
public record Fingerprint(long text, long words) {
    private static final Pattern CALENDAR_URL = Pattern.compile(
            "(?i)[/?&_-](i?cal|calendar|date|day|week|month|year)(?![a-z])|[/=](19|2\\d)\\d\\d[/-]\\d\\d?(?!\\d)");
    private static final Pattern NUMBER = Pattern.compile("\\d+");
    private static final Pattern DAY_OR_YEAR = Pattern.compile("[0-2]?\\d|3[01]|\\d{4}");
    private static final long PRIME = 0x100000001B3L;

    /** @param language the page's, as a tag; or empty */
    static Fingerprint of(String content, Url url, String language) {
        String address = url.path() + "?" + Objects.requireNonNullElse(url.query(), "");
        Predicate<String> isDate = CALENDAR_URL.matcher(address).find() ? dateParts(address, language) : null;
        long text = 1;
        long words = 2;
        for (int start = 0, end; start < content.length(); start = end) {
            boolean number = Character.isDigit(content.charAt(start));
            long token = 0;
            for (end = start; end < content.length() && continues(content.charAt(end), number); end++) {
                token = token * PRIME + content.charAt(end);
            }
            if (end == start) {
                end++;
            } else if (isDate == null || !isDate.test(content.substring(start, end))) {
                text = mix(text, token);
                words = number ? words : mix(words, token);
            }
        }
        return new Fingerprint(text, words);
    }

    private static boolean continues(char next, boolean number) {
        return number ? Character.isDigit(next) : Character.isLetter(next) || Character.isSurrogate(next);
    }

    private static long mix(long hash, long token) {
        return Long.rotateLeft((hash ^ token) * 0x9E3779B97F4A7C15L, 31);
    }

    private static Predicate<String> dateParts(String address, String language) {
        Set<String> parts = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        NUMBER.matcher(address).results().forEach(number -> parts.add(number.group()));
        for (Locale locale : List.of(Locale.ENGLISH, Locale.forLanguageTag(language))) {
            DateFormatSymbols names = DateFormatSymbols.getInstance(locale);
            Stream.of(names.getMonths(), names.getShortMonths(), names.getWeekdays(), names.getShortWeekdays())
                    .flatMap(Stream::of)
                    .forEach(name -> parts.add(name.replace(".", "")));
        }
        return token -> parts.contains(token) || DAY_OR_YEAR.matcher(token).matches();
    }
}

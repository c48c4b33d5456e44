package weft.crawl.read;

import java.text.DateFormatSymbols;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weft.http.url.Url;

/** Follows a page's words, and says which of them only tell the date. A calendar's empty pages differ in nothing else. */
final class Dates {
    private static final Pattern CALENDAR_URL = Pattern.compile(
            "(?i)[/?&_-](i?cal|calendar|date|day|week|month|year)(?![a-z])|[/=](19|2\\d)\\d\\d[/-]\\d\\d?(?!\\d)");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
    private static final int SHORTEST_ID = 8;
    private static final Map<String, Set<String>> NAMES_BY_LANGUAGE = new ConcurrentHashMap<>();

    private final Set<String> names;
    private final boolean calendar;
    private final Set<Long> inUrl;
    private boolean afterName;
    private long previous = -1;

    Dates(Url url, String languageTag) {
        String address = url.path() + "?" + Objects.requireNonNullElse(url.query(), "");
        String language = Locale.forLanguageTag(languageTag).getLanguage();
        this.names = NAMES_BY_LANGUAGE.computeIfAbsent(language.length() == 2 ? language : "en", Dates::namesIn);
        this.calendar = CALENDAR_URL.matcher(address).find();
        this.inUrl = calendar
                ? NUMBER.matcher(address)
                        .results()
                        .map(number -> Long.valueOf(number.group()))
                        .collect(Collectors.toSet())
                : Set.of();
    }

    boolean isPart(String word, boolean hasDigit) {
        if (!hasDigit) {
            afterName = names.contains(word);
            return afterName;
        }
        if (!afterName && !calendar) {
            return false;
        }
        if (!NUMBER.matcher(word).matches()) {
            return calendar && word.length() >= SHORTEST_ID; // A request's id changes just as emptily.
        }
        long number = Long.parseLong(word);
        boolean nextDayOfGrid = number == previous + 1 && number <= 31;
        previous = number;
        return word.length() == 4 || (afterName && number <= 31) || nextDayOfGrid || inUrl.contains(number);
    }

    /** Of months and weekdays, in English too. */
    private static Set<String> namesIn(String language) {
        return Stream.of(Locale.ENGLISH, Locale.of(language))
                .map(DateFormatSymbols::getInstance)
                .flatMap(names -> Stream.of(
                        names.getMonths(), names.getShortMonths(), names.getWeekdays(), names.getShortWeekdays()))
                .flatMap(Stream::of)
                .map(name -> name.replace(".", "").toLowerCase(Locale.ROOT))
                .filter(name -> !name.isEmpty())
                .flatMap(name -> Stream.of(
                        name, name.toUpperCase(Locale.ROOT), Character.toUpperCase(name.charAt(0)) + name.substring(1)))
                .collect(Collectors.toSet());
    }
}

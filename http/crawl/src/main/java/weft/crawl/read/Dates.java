package weft.crawl.read;

import java.text.DateFormatSymbols;
import java.util.BitSet;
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
    /** The {@code filter} has a bit for each name's hash, and so rules out nearly every other word. */
    private record Names(Set<String> all, BitSet filter) {
        static Names of(Set<String> all) {
            BitSet filter = new BitSet();
            all.forEach(name -> filter.set(bitOf(name.hashCode())));
            return new Names(all, filter);
        }

        static int bitOf(int hash) {
            return hash & 0x3FFF;
        }
    }

    private static final Pattern CALENDAR_URL = Pattern.compile(
            "(?i)[/?&_-](i?cal|calendar|date|day|week|month|year)(?![a-z])|[/=](19|2\\d)\\d\\d[/-]\\d\\d?(?!\\d)");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
    private static final int SHORTEST_ID = 8;
    private static final Map<String, Names> NAMES_BY_LANGUAGE = new ConcurrentHashMap<>();

    private final Names names;
    private final boolean calendar;
    private final Set<Long> inUrl;
    private boolean afterName;
    private long previous = -1;

    Dates(Url url, String languageTag) {
        String address = url.path() + "?" + Objects.requireNonNullElse(url.query(), "");
        String language = Locale.forLanguageTag(languageTag).getLanguage();
        this.names = NAMES_BY_LANGUAGE.computeIfAbsent(
                language.length() == 2 ? language : "en", known -> Names.of(namesIn(known)));
        this.calendar = CALENDAR_URL.matcher(address).find();
        this.inUrl = calendar
                ? NUMBER.matcher(address)
                        .results()
                        .map(number -> Long.valueOf(number.group()))
                        .collect(Collectors.toSet())
                : Set.of();
    }

    /** Takes the next word by its hash. False means that it is no part of a date; true, that {@link #isPart} must decide. */
    boolean screen(int hash, boolean hasDigit) {
        if (hasDigit) {
            return afterName || calendar;
        }
        afterName = false;
        return names.filter.get(Names.bitOf(hash));
    }

    boolean isPart(String word, boolean hasDigit) {
        if (!hasDigit) {
            afterName = names.all.contains(word);
            return afterName;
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

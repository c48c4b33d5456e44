package weft.cli;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.SequencedSet;
import java.util.Set;
import java.util.regex.Pattern;
import weft.http.url.ListedUrl;

/** Tells a header's cells from data. */
final class Labels {
    private static final Set<String> URL_WORDS = Set.of(
            "url",
            "uri",
            "link",
            "href",
            "address",
            "website",
            "site",
            "page",
            "homepage",
            "domain",
            "host",
            "src",
            "source");
    /** As in "no url", which is a row's way of saying that it has none. */
    private static final Set<String> DENIALS = Set.of("no", "not", "bad", "invalid", "missing", "broken", "dead");

    private static final Pattern WORD_BREAK = Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})");
    private static final Pattern DATA = Pattern.compile("[-+$€£]?\\d[\\d.,:/ -]*+%?|\\S*(://|@)\\S*");

    private Labels() {}

    /** Whether the cell is a few words that name a column of URLs. */
    static boolean namesUrls(String cell) {
        List<String> words = WORD_BREAK
                .splitAsStream(cell)
                .filter(word -> !word.isEmpty())
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
        return words.size() <= 3
                && !cell.matches("(?s).*[/.].*")
                && words.stream().noneMatch(DENIALS::contains)
                && words.stream().anyMatch(word -> URL_WORDS.contains(word.replaceFirst("(?<!s)s$", "")));
    }

    /** How well a row above the first URL does as the header; 0 if it cannot be. */
    static int headerScore(List<String> row, int urlColumn) {
        String label = urlColumn < row.size() ? row.get(urlColumn).strip() : "";
        boolean full = row.stream().filter(cell -> !cell.isBlank()).count() >= 2;
        if (namesUrls(label)) {
            return full ? 3 : 1;
        }
        boolean words =
                row.stream().noneMatch(cell -> DATA.matcher(cell.strip()).matches());
        boolean denial =
                WORD_BREAK.splitAsStream(label.toLowerCase(Locale.ROOT)).anyMatch(DENIALS::contains);
        return full && words && !denial && label.matches("[^/.]+") ? 2 : 0;
    }

    /** A column whose name is blank or taken goes by its number. */
    static List<String> distinct(List<String> header) {
        SequencedSet<String> names = new LinkedHashSet<>();
        for (String cell : header) {
            String name = ListedUrl.trim(cell);
            String number = String.valueOf(names.size() + 1);
            for (name = name.isEmpty() ? number : name; !names.add(name); ) {
                name += "_" + number;
            }
        }
        return List.copyOf(names);
    }
}

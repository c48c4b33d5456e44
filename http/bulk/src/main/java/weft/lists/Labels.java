package weft.lists;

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
    private static final Pattern DATA = Pattern.compile("[-+$€£]?\\d[\\d.,:/ -]*+%?|(?=\\S*+\\z)(?s).*(://|@).*");

    // The scores of a row of several cells, all above those of a single label.
    private static final int ONLY_WORDS = 3;
    private static final int LIKELY = 4;
    private static final int NAMES_THE_URLS = 5;

    private Labels() {}

    /** How surely a cell names a column of URLs: 2 for the word alone, 1 for a phrase, such as "Image links", or 0. */
    static int urlLabelScore(String cell) {
        List<String> words = words(cell);
        if (words.isEmpty()
                || words.size() > 3
                || isDenial(cell)
                || cell.matches("(?is).*(/|\\.(?!ur[li]$|href$)).*")) {
            return 0;
        }
        boolean names = URL_WORDS.contains(words.getLast().replaceFirst("(?<!s)s$", ""))
                || words.getFirst().matches("(url|uri|link)s?");
        if (!names) {
            return 0;
        }
        return words.size() == 1 ? 2 : 1;
    }

    /** How well a row above the first URL does as the header of a table so wide; 0 if it cannot be. */
    static int headerScore(List<String> row, int urlColumn, int width) {
        String label = urlColumn < row.size() ? row.get(urlColumn).strip() : "";
        long filled = row.stream().filter(cell -> !cell.isBlank()).count();
        int names = urlLabelScore(label);
        if (filled < Math.min(2, width)) {
            return names;
        }
        boolean words =
                row.stream().noneMatch(cell -> DATA.matcher(cell.strip()).matches());
        if (names == 0 && !(words && width > 1 && !isDenial(label) && label.matches("[^/.]+"))) {
            return 0;
        }
        if (names == 2) {
            return NAMES_THE_URLS;
        }
        return filled >= width || names == 1 ? LIKELY : ONLY_WORDS;
    }

    private static boolean isDenial(String cell) {
        return words(cell).stream().anyMatch(DENIALS::contains);
    }

    private static List<String> words(String cell) {
        return WORD_BREAK
                .splitAsStream(cell)
                .filter(word -> !word.isEmpty())
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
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

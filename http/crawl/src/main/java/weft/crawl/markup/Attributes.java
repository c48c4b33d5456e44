package weft.crawl.markup;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** A tag's attributes, which never change. XLink's always have the prefix {@code xlink}. */
public final class Attributes {
    private static final String[] NOTHING = {};

    /** A class takes far more room as a string than in its page. Later ones are ignored. */
    private static final int MOST_CLASSES = 256;

    public static final Attributes NONE = new Attributes(NOTHING);

    /** Each name, and then its value. Few tags have enough for a hash table to pay. */
    private final String[] pairs;

    /** Most attributes and classes that are asked for are absent. Filters like a {@link NameSet}'s tell that at once. */
    private final long nameFilter;

    private final String[] classes;
    private final long classFilter;
    private final String style;

    Attributes(String[] pairs) {
        this.pairs = pairs;
        this.nameFilter = NameSet.filterOf(pairs, 2);
        this.classes = words(get("class"));
        this.classFilter = NameSet.filterOf(classes, 1);
        this.style = get("style");
    }

    /** Empty if there is no such attribute. */
    public String get(String name) {
        int index = mayHave(name) ? indexOf(name) : -1;
        return index < 0 ? "" : pairs[index + 1];
    }

    public boolean has(String name) {
        return mayHave(name) && indexOf(name) >= 0;
    }

    /** Whether any name starts with {@code data-}. */
    public boolean hasData() {
        for (int i = 0; i < pairs.length; i += 2) {
            if (pairs[i].startsWith("data-")) {
                return true;
            }
        }
        return false;
    }

    public boolean hasClass(NameSet anyOf) {
        return (classFilter & anyOf.filter()) != 0 && findsClass(anyOf);
    }

    /** Empty if there is none. */
    public String style() {
        return style;
    }

    /** A copy in which that comes first. */
    public Attributes with(String name, String value) {
        String[] more = new String[pairs.length + 2];
        more[0] = name;
        more[1] = value;
        System.arraycopy(pairs, 0, more, 2, pairs.length);
        return new Attributes(more);
    }

    void forEach(BiConsumer<String, String> action) {
        for (int i = 0; i < pairs.length; i += 2) {
            action.accept(pairs[i], pairs[i + 1]);
        }
    }

    boolean areSameAs(Attributes other) {
        return Arrays.equals(pairs, other.pairs);
    }

    /** Roughly the characters that they hold. */
    int weight() {
        int weight = 48 * classes.length;
        for (String part : pairs) {
            weight += 24 + part.length();
        }
        return weight;
    }

    private boolean mayHave(String name) {
        return (nameFilter & NameSet.bitOf(name)) != 0;
    }

    private boolean findsClass(NameSet anyOf) {
        for (String name : classes) {
            if (anyOf.contains(name)) {
                return true;
            }
        }
        return false;
    }

    private static String[] words(String text) {
        List<String> words = new ArrayList<>();
        for (int start = 0, end = 0; start < text.length() && words.size() < MOST_CLASSES; start = ++end) {
            while (end < text.length() && !Input.isSpace(text.charAt(end))) {
                end++;
            }
            if (end > start) {
                words.add(text.substring(start, end));
            }
        }
        return words.toArray(NOTHING);
    }

    private int indexOf(String name) {
        for (int i = 0; i < pairs.length; i += 2) {
            if (pairs[i].equals(name)) {
                return i;
            }
        }
        return -1;
    }
}

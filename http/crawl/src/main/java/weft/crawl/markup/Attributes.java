package weft.crawl.markup;

import java.util.Arrays;
import java.util.function.BiConsumer;

/** A tag's attributes. XLink's always have the prefix {@code xlink}. */
public final class Attributes {
    public static final Attributes NONE = new Attributes(new String[0]);

    /** Each name, and then its value. Few tags have enough for a hash table to pay. */
    private final String[] pairs;

    Attributes(String[] pairs) {
        this.pairs = pairs;
    }

    /** Empty if there is no such attribute. */
    public String get(String name) {
        int index = indexOf(name);
        return index < 0 ? "" : pairs[index + 1];
    }

    public boolean has(String name) {
        return indexOf(name) >= 0;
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
        int weight = 0;
        for (String part : pairs) {
            weight += 24 + part.length();
        }
        return weight;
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

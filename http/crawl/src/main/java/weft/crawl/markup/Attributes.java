package weft.crawl.markup;

import java.util.Arrays;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A tag's attributes. XLink's always have the prefix {@code xlink}. */
public final class Attributes {
    private static final String[] NOTHING = {};

    public static final Attributes NONE = new Attributes(NOTHING);

    /** Each name, and then its value. Few tags have enough for a hash table to pay. */
    private final String[] pairs;

    /** Split when they are first asked for. */
    private String @Nullable [] classes;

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

    public boolean hasClass(Set<String> anyOf) {
        for (String name : classes()) {
            if (anyOf.contains(name)) {
                return true;
            }
        }
        return false;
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

    private String[] classes() {
        String[] known = classes;
        if (known == null) {
            known = words(get("class"));
            classes = known;
        }
        return known;
    }

    private static String[] words(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Input.isSpace(text.charAt(i))) {
                StringTokenizer words = new StringTokenizer(text);
                String[] all = new String[words.countTokens()];
                Arrays.setAll(all, _ -> words.nextToken());
                return all;
            }
        }
        return text.isEmpty() ? NOTHING : new String[] {text};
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

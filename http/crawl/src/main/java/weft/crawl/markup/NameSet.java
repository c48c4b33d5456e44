package weft.crawl.markup;

import java.util.Set;

/**
 * Names of elements or classes. Every element of a page is tested against several such sets, and nearly always in vain.
 *
 * @param filter has a bit for each name's hash code, and so rules out most others in one step
 */
public record NameSet(Set<String> names, long filter) {
    /** The names have spaces between them. */
    public static NameSet of(String names) {
        String[] all = names.split(" ");
        return new NameSet(Set.of(all), filterOf(all, 1));
    }

    /** Of every {@code step}th name. */
    static long filterOf(String[] names, int step) {
        long filter = 0;
        for (int i = 0; i < names.length; i += step) {
            filter |= bitOf(names[i]);
        }
        return filter;
    }

    static long bitOf(String name) {
        return 1L << name.hashCode();
    }

    public boolean contains(String name) {
        return (filter & bitOf(name)) != 0 && names.contains(name);
    }
}

package weft.crawl.markup;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jsoup.parser.Tag;
import org.jsoup.parser.TagSet;

/** An element's name. The namespace is empty if there is none. Thread-safe. */
public final class Name {
    private static final TagSet KNOWN = TagSet.Html();
    /** Pages can make up any number of names. */
    private static final int MOST_KEPT = 1000;

    private static final Map<String, Map<String, Name>> KEPT = Map.of(
            Markup.HTML,
            new ConcurrentHashMap<>(),
            Markup.SVG,
            new ConcurrentHashMap<>(),
            Markup.MATHML,
            new ConcurrentHashMap<>());

    private final String namespace;
    private final String local;
    private final long bit;
    private final boolean isHtml;
    private final int traits;

    private Name(String namespace, String local, int traits) {
        this.namespace = namespace;
        this.local = local.intern();
        this.bit = NameSet.bitOf(local);
        this.isHtml = namespace.equals(Markup.HTML);
        this.traits = traits;
    }

    public static Name of(String namespace, String local) {
        Map<String, Name> kept = KEPT.get(namespace);
        Name name = kept == null ? new Name(namespace, local, 0) : kept.get(local);
        if (name == null) {
            name = new Name(namespace.intern(), local, traitsOf(namespace, local));
            if (kept != null && (name.traits != 0 || kept.size() < MOST_KEPT)) {
                kept.put(local, name);
            }
        }
        return name;
    }

    public String namespace() {
        return namespace;
    }

    public String local() {
        return local;
    }

    /** In any namespace. Names are interned, so give a literal or another's {@link #local}. */
    @SuppressWarnings({"ReferenceEquality", "StringEquality"}) // Each element of a page meets dozens of these tests.
    public boolean is(String name) {
        return local == name;
    }

    /** As above, the name must be a literal or another's {@link #local}. */
    public boolean is(String inNamespace, String name) {
        return is(name) && namespace.equals(inNamespace);
    }

    /** In any namespace. */
    public boolean isIn(NameSet names) {
        return (names.filter() & bit) != 0 && names.contains(local);
    }

    /** By its namespace. */
    public boolean isHtml() {
        return isHtml;
    }

    public boolean has(Trait trait) {
        return (traits & trait.bit()) != 0;
    }

    private static int traitsOf(String namespace, String local) {
        Tag known;
        synchronized (KNOWN) {
            known = KNOWN.get(local, namespace);
        }
        Tag tag = known != null ? known : new Tag(local, namespace);
        return Stream.of(Trait.values())
                .filter(trait -> trait.isOf(tag))
                .mapToInt(Trait::bit)
                .sum();
    }
}

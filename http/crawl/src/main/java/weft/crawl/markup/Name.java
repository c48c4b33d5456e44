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
    private final int traits;

    private Name(String namespace, String local, int traits) {
        this.namespace = namespace;
        this.local = local;
        this.traits = traits;
    }

    public static Name of(String namespace, String local) {
        Map<String, Name> kept = KEPT.get(namespace);
        Name name = kept == null ? new Name(namespace, local, 0) : kept.get(local);
        if (name == null) {
            // Interned, it is the very string that the code compares it with.
            name = new Name(namespace.intern(), local.intern(), traitsOf(namespace, local));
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

    public boolean is(String inNamespace, String name) {
        return local.equals(name) && namespace.equals(inNamespace);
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

package weft.crawl.read;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;
import weft.crawl.markup.XmlScanner;
import weft.http.url.ListedUrl;
import weft.http.url.Url;

/** Finds the links of a sitemap, or of an RSS or Atom feed, as it streams by. */
final class FeedReader implements Markup.Handler {
    private static final Map<String, Set<String>> ENTRIES_BY_ROOT = Map.of(
            "urlset", Set.of("url", "sitemap"),
            "sitemapindex", Set.of("url", "sitemap"),
            "rss", Set.of("item"),
            "rdf", Set.of("item"),
            "feed", Set.of("entry"));

    /** RSS 1.0 and 0.90, whose items are not in the namespace of the root. */
    private static final Set<String> RDF_ITEMS =
            Set.of("http://purl.org/rss/1.0/", "http://my.netscape.com/rdf/simple/0.9/");

    private static final String ATOM = "http://www.w3.org/2005/Atom";
    private static final Set<String> ALTERNATE =
            Set.of("", "alternate", "http://www.iana.org/assignments/relation/alternate");
    private static final Set<String> DATES = Set.of("lastmod", "updated", "date", "pubdate");

    /** An element that is open, with the base that xml:base gives it. */
    private record Scope(@Nullable Url base) {}

    private record Field(String text, @Nullable Url base) {}

    /** A sitemap's url, a feed's item or the like. */
    private static final class Entry {
        final Name name;
        final int depth;
        final int firstLink;
        final Map<String, Field> fields = new HashMap<>();

        Entry(Name name, int depth, int firstLink) {
            this.name = name;
            this.depth = depth;
            this.firstLink = firstLink;
        }
    }

    private final Name root;
    private final Set<String> entryNames;
    private final LinkList links;
    private final Deque<Scope> scopes = new ArrayDeque<>();
    private final StringBuilder fieldText = new StringBuilder();
    private @Nullable Entry entry;
    private @Nullable String field;

    private FeedReader(Name root, Url url, LinkList links) {
        this.root = root;
        this.entryNames = ENTRIES_BY_ROOT.getOrDefault(lowerCase(root), Set.of());
        this.links = links;
        scopes.addLast(new Scope(url));
    }

    static boolean isRoot(Name name) {
        return ENTRIES_BY_ROOT.containsKey(lowerCase(name));
    }

    static void readXml(Reader xml, Name root, Url url, LinkList links) throws IOException {
        XmlScanner.scan(xml, new FeedReader(root, url, links), 4 * LinkList.LONGEST_HREF);
    }

    /** A sitemap may be a URL to a line. */
    static void readLines(Reader text, LinkList links) throws IOException {
        char[] buffer = new char[8192];
        StringBuilder line = new StringBuilder();
        for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
            for (int i = 0; i < count; i++) {
                if (buffer[i] == '\n' || buffer[i] == '\r') {
                    takeLine(line, links);
                } else if (line.length() <= LinkList.LONGEST_HREF) {
                    line.append(buffer[i]);
                }
            }
        }
        takeLine(line, links);
    }

    private static void takeLine(StringBuilder line, LinkList links) {
        if (line.indexOf(":") >= 0 && line.length() <= LinkList.LONGEST_HREF) {
            links.add(null, ListedUrl.trim(line.toString()), Link.Kind.PLAIN, false);
        }
        line.setLength(0);
    }

    @Override
    public void start(Name name, Attributes attributes) {
        Scope outer = scopes.getLast();
        scopes.addLast(
                attributes.has("xml:base") ? new Scope(links.rebase(outer.base, attributes.get("xml:base"))) : outer);
        if (isEntry(name)) {
            endEntry(); // Its end tag may be missing.
            entry = new Entry(name, scopes.size(), links.kept().size());
            keep(entry, "about", attributes.get("rdf:about"));
        } else if (entry != null && scopes.size() == entry.depth + 1) {
            startField(entry, name, attributes);
        }
    }

    private boolean isEntry(Name name) {
        String namespace = name.namespace();
        return entryNames.contains(lowerCase(name))
                && (namespace.equals(root.namespace()) || namespace.isEmpty() || RDF_ITEMS.contains(namespace));
    }

    /** Elements of other namespaces, such as image:loc and media:link, name no page. */
    private void startField(Entry parent, Name name, Attributes attributes) {
        String local = lowerCase(name);
        boolean isOwn = name.namespace().equals(parent.name.namespace());
        if (local.equals("link") && attributes.has("href")) {
            if (ALTERNATE.contains(attributes.get("rel").trim())) {
                if (isOwn && lowerCase(parent.name).equals("entry")) {
                    links.add(scopes.getLast().base, attributes.get("href"), Link.Kind.PLAIN, false);
                } else if (isOwn || name.namespace().equals(ATOM)) {
                    keep(parent, "alternate", attributes.get("href"));
                }
            }
        } else if (DATES.contains(local) || (isOwn && holdsUrl(local, attributes))) {
            field = local;
            fieldText.setLength(0);
        }
    }

    private static boolean holdsUrl(String name, Attributes attributes) {
        return switch (name) {
            case "loc", "link" -> true;
            case "guid" -> !attributes.get("isPermaLink").trim().equalsIgnoreCase("false");
            default -> false;
        };
    }

    @Override
    public void text(String text) {
        if (field != null && fieldText.length() <= LinkList.LONGEST_HREF) {
            fieldText.append(fieldText.isEmpty() ? text.stripLeading() : text);
        }
    }

    @Override
    public void end(Name name) {
        if (entry != null && field != null && scopes.size() == entry.depth + 1) {
            keep(entry, field, ListedUrl.trim(fieldText.toString().strip()));
            field = null;
        } else if (entry != null && scopes.size() == entry.depth) {
            endEntry();
        }
        scopes.removeLast();
    }

    private void keep(Entry in, String name, String text) {
        if (!text.isEmpty()) {
            in.fields.putIfAbsent(name, new Field(text, scopes.getLast().base));
        }
    }

    private void endEntry() {
        Entry ended = entry;
        entry = null;
        field = null;
        if (ended == null) {
            return;
        }
        Field link = firstOf(ended, "loc", "link", "alternate");
        Field identifier = firstOf(ended, "guid", "about");
        Link.Kind kind = lowerCase(ended.name).equals("sitemap") ? Link.Kind.LIST : Link.Kind.PLAIN;
        if (link != null) {
            links.add(link.base, link.text, kind, false);
        } else if (identifier != null) {
            links.add(null, identifier.text, kind, false); // Many a guid is a bare number, and does not say so.
        }
        Field date = firstOf(ended, "lastmod", "updated", "date", "pubdate");
        if (date != null && links.kept().size() > ended.firstLink) {
            links.setChangedAt(ended.firstLink, Timestamps.millisOf(date.text));
        }
    }

    private static @Nullable Field firstOf(Entry entry, String... names) {
        for (String name : names) {
            Field found = entry.fields.get(name);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private static String lowerCase(Name name) {
        return name.local().toLowerCase(Locale.ROOT);
    }
}

package weft.crawl.markup;

import java.util.Map;

/** The attributes of a tag that was scanned or made up. */
public record AttributeMap(Map<String, String> values) implements Markup.Attributes {
    @Override
    public String get(String name) {
        return values.getOrDefault(name, "");
    }

    @Override
    public boolean has(String name) {
        return values.containsKey(name);
    }
}

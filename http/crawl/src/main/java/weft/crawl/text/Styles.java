package weft.crawl.text;

import java.util.Locale;
import java.util.StringTokenizer;
import weft.crawl.markup.Attributes;

/** Reads an element's own style. No style sheet is read. */
final class Styles {
    private Styles() {}

    /** The last value that the style attribute gives the property, in lower case; or empty. */
    static String valueOf(Attributes element, String property) {
        String style = element.style();
        return style.isEmpty() ? "" : valueIn(style.toLowerCase(Locale.ROOT), property);
    }

    private static String valueIn(String style, String property) {
        String value = "";
        if (style.contains(property)) {
            for (StringTokenizer declarations = new StringTokenizer(style, ";"); declarations.hasMoreTokens(); ) {
                String[] parts = declarations.nextToken().split(":", 2);
                if (parts.length == 2 && parts[0].strip().equals(property)) {
                    value = parts[1].replace("!important", "").strip();
                }
            }
        }
        return value;
    }
}

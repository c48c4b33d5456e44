package weft.crawl.read;

import weft.crawl.markup.Attributes;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;

/** Knows whether a place in a page is inside a template element, whose content does nothing until a script uses it. */
final class Templates {
    private int depth;

    /** The depth of the outermost one that is inert, or 0. A template that declares a shadow root is shown. */
    private int inertFrom;

    void start(Name name, Attributes attributes) {
        if (name.is(Markup.HTML, "template")) {
            depth++;
            if (inertFrom == 0 && !attributes.get("shadowrootmode").matches("(?i)open|closed")) {
                inertFrom = depth;
            }
        }
    }

    void end(Name name) {
        if (name.is(Markup.HTML, "template")) {
            inertFrom = inertFrom == depth ? 0 : inertFrom;
            depth--;
        }
    }

    boolean isOutside() {
        return depth == 0;
    }

    boolean isShown() {
        return inertFrom == 0;
    }
}

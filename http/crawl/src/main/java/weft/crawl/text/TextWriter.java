package weft.crawl.text;

import java.io.IOException;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;

/** What plain text and Markdown share: a subclass is given only what a reader sees, and each formula once. */
abstract class TextWriter implements Markup.Handler {
    /** Formulas come first, since their best form is often a hidden one. */
    private final FormulaFilter filters =
            new FormulaFilter(new HiddenFilter(new IndexFilter(new Output(), this::spellsIndexes)));

    final WhiteSpace whiteSpace = new WhiteSpace();

    @Override
    public void start(Name name, Attributes attributes) throws IOException {
        filters.start(name, attributes);
    }

    @Override
    public void text(String text) {
        filters.text(text);
    }

    @Override
    public void end(Name name) {
        filters.end(name);
    }

    void endDocument() {
        filters.flush();
    }

    abstract void enter(Name name, Attributes attributes);

    abstract void write(String piece);

    abstract void leave(Name name);

    /** Whether the output has no markup for a superscript or a subscript at this place. */
    abstract boolean spellsIndexes();

    private final class Output implements Markup.Handler {
        @Override
        public void start(Name name, Attributes attributes) {
            whiteSpace.start(attributes);
            enter(name, attributes);
        }

        @Override
        public void text(String text) {
            write(text);
        }

        @Override
        public void end(Name name) {
            whiteSpace.end();
            leave(name);
        }
    }
}

package weft.crawl.text;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;
import weft.crawl.markup.Recording;

/** A page without its boilerplate: the block that {@link ContentFinder} chooses, less the blocks that it drops. */
public final class MainContent implements Markup {
    private final Markup page;
    private final ContentFinder.Choice choice;

    private MainContent(Markup page, ContentFinder.Choice choice) {
        this.page = page;
        this.choice = choice;
    }

    public static Markup of(Markup whole) throws IOException {
        Markup shown = Recording.of(handler -> {
            FormulaFilter filters = new FormulaFilter(new HiddenFilter(handler));
            whole.sendTo(filters);
            filters.flush();
        });
        Outline outline = new Outline();
        shown.sendTo(outline);
        return new MainContent(shown, new ContentFinder(outline.blocks()).choose());
    }

    @Override
    public void sendTo(Handler handler) throws IOException {
        page.sendTo(new Filter(handler));
    }

    private final class Filter implements Handler {
        private final Handler next;

        /** For each open element, whether it is passed on. The last stands for the document. */
        private final Deque<Boolean> shown = new ArrayDeque<>(List.of(choice.root() < 0));

        private int place;

        Filter(Handler next) {
            this.next = next;
        }

        @Override
        public void start(Name name, Attributes attributes) throws IOException {
            shown.push(place == choice.root()
                    || place == choice.headline()
                    || (shown.element() && !choice.dropped().get(place)));
            place++;
            if (shown.element()) {
                next.start(name, attributes);
            }
        }

        @Override
        public void text(String text) {
            if (shown.element()) {
                next.text(text);
            }
        }

        @Override
        public void end(Name name) {
            if (shown.pop()) {
                next.end(name);
            } else if (Blocks.isBlock(name)) {
                text(" "); // The words on either side of it must not run together.
            }
        }
    }
}

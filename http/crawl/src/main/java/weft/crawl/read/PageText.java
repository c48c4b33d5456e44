package weft.crawl.read;

import java.util.ArrayList;
import java.util.List;
import org.jsoup.parser.Tag;
import weft.crawl.markup.HtmlScanner;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Markup.Name;

/** Gathers the title and the text of a page that is streamed, with the word breaks that jsoup gives a tree. */
final class PageText implements Markup.Handler {
    private final Words title = new Words();
    private final Words text = new Words();
    private boolean titleSeen;
    private boolean inTitle;
    private int hiddenDepth;
    private int preformattedDepth;

    @Override
    public void start(Name name, Markup.Attributes attributes) {
        if (!titleSeen && name.is(Markup.HTML, "title")) {
            titleSeen = true;
            inTitle = true;
        }
        cross(name, 1);
    }

    @Override
    public void end(Name name) {
        inTitle &= !name.is(Markup.HTML, "title");
        cross(name, -1);
    }

    private void cross(Name name, int step) {
        Tag traits = HtmlScanner.traitsOf(name);
        hiddenDepth += traits.is(Tag.Data) ? step : 0;
        preformattedDepth += traits.preserveWhitespace() ? step : 0;
        if (traits.isBlock() || traits.is(Tag.TextBoundary) || name.local().equals("br")) {
            text.append(" ", false);
        }
    }

    @Override
    public void text(String piece) {
        if (inTitle) {
            title.append(piece, false);
        } else if (hiddenDepth == 0) {
            text.append(piece, preformattedDepth > 0);
        }
    }

    String takeTitle() {
        return title.take();
    }

    String takeText() {
        return text.take();
    }

    /** It is kept in pieces, since one builder that doubles would need three times the room. */
    private static final class Words {
        private static final int PIECE = 1 << 16;

        private final List<String> pieces = new ArrayList<>();
        private final StringBuilder last = new StringBuilder();
        private boolean started;
        private boolean spaceDue;

        void append(String text, boolean verbatim) {
            for (int i = 0; i < text.length(); i++) {
                char next = text.charAt(i);
                if (!verbatim && " \t\n\f\r\u00A0".indexOf(next) >= 0) {
                    spaceDue = started;
                } else if (next != 0 && (verbatim || !isInvisible(next))) {
                    last.append(spaceDue ? " " : "").append(next);
                    started = true;
                    spaceDue = false;
                }
            }
            if (last.length() >= PIECE) {
                endPiece();
            }
        }

        /** A zero-width space or a soft hyphen. */
        private static boolean isInvisible(char next) {
            return next == 0x200B || next == 0xAD;
        }

        private void endPiece() {
            pieces.add(last.toString());
            last.setLength(0);
        }

        String take() {
            endPiece();
            String whole = String.join("", pieces);
            pieces.clear();
            return whole.trim();
        }
    }
}

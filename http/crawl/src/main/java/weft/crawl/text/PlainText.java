package weft.crawl.text;

import java.util.ArrayList;
import java.util.List;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;
import weft.crawl.markup.NameSet;
import weft.crawl.markup.Trait;

/** Gathers a page's title, and its text: a blank line between paragraphs, a line to each item or row, and a tab between cells. */
public final class PlainText extends TextWriter {
    private static final NameSet ON_LINES = NameSet.of("br li dt dd tr option thead tbody tfoot");

    private final Words title = new Words();
    private final Words text = new Words();
    private boolean titleSeen;
    private boolean inTitle;
    private int hiddenDepth;
    private int preformattedDepth;

    @Override
    void enter(Name name, Attributes attributes) {
        if (!titleSeen && name.is(Markup.HTML, "title")) {
            titleSeen = true;
            inTitle = true;
        }
        cross(name, 1);
    }

    @Override
    void leave(Name name) {
        inTitle &= !name.is(Markup.HTML, "title");
        cross(name, -1);
    }

    @Override
    void write(String piece) {
        if (inTitle) {
            title.append(piece, false);
        } else if (hiddenDepth == 0) {
            text.append(piece, preformattedDepth > 0 || whiteSpace.keepsLines());
        }
    }

    @Override
    boolean spellsIndexes() {
        return true;
    }

    public String takeTitle() {
        return title.take();
    }

    public String takeText() {
        endDocument();
        return text.take();
    }

    private void cross(Name name, int step) {
        hiddenDepth += name.has(Trait.RAW_TEXT) ? step : 0;
        preformattedDepth += name.has(Trait.KEEPS_SPACES) ? step : 0;
        if (name.is("br")) {
            text.breakLine(step > 0);
        } else if (name.isIn(ON_LINES)) {
            text.leave(Gap.LINE);
        } else if (Blocks.isCell(name)) {
            text.leave(Gap.CELL);
        } else if (Blocks.isBlock(name)) {
            text.leave(Gap.PARAGRAPH);
        } else if (name.has(Trait.SEPARATES_WORDS)) {
            text.leave(Gap.SPACE);
        }
    }

    /** Where several meet, the widest stays. */
    private enum Gap {
        NONE(""),
        SPACE(" "),
        CELL("\t"),
        LINE("\n"),
        PARAGRAPH("\n\n");

        private final String text;

        Gap(String text) {
            this.text = text;
        }
    }

    /** It is kept in pieces, since one builder that doubles would need three times the room. */
    private static final class Words {
        private static final int PIECE = 1 << 16;

        private final List<String> pieces = new ArrayList<>();
        private final StringBuilder last = new StringBuilder();
        private Gap due = Gap.NONE;

        void leave(Gap gap) {
            due = gap.compareTo(due) > 0 ? gap : due;
        }

        /** Two in a row end a paragraph. */
        void breakLine(boolean atItsStart) {
            leave(atItsStart && due == Gap.LINE ? Gap.PARAGRAPH : Gap.LINE);
        }

        void append(String text, boolean verbatim) {
            for (int start = 0, end; start < text.length(); start = end + 1) {
                end = endOfRun(text, start, verbatim);
                if (end > start) {
                    endGap();
                    last.append(text.substring(start, end)); // A whole string is copied in one go, and a range is not.
                }
                if (end < text.length() && Blocks.isSpace(text.charAt(end))) {
                    leave(Gap.SPACE);
                }
            }
            if (last.length() >= PIECE) {
                endPiece();
            }
        }

        /** A run can be copied as it is: it has only single spaces, between words. */
        private static int endOfRun(String text, int start, boolean verbatim) {
            if (verbatim) {
                int nul = text.indexOf(0, start);
                return nul < 0 ? text.length() : nul;
            }
            int end = start;
            for (int i = start; i < text.length(); i++) {
                char next = text.charAt(i);
                if ((next > ' ' && next < 0x80) || (next != ' ' && isInWord(next))) {
                    end = i + 1;
                } else if (next != ' ' || i == start || i > end) {
                    break;
                }
            }
            return end;
        }

        private static boolean isInWord(char next) {
            return next != 0 && !Blocks.isSpace(next) && !Blocks.isInvisible(next);
        }

        String take() {
            endPiece();
            String whole = String.join("", pieces);
            pieces.clear();
            return whole.stripTrailing();
        }

        private void endGap() {
            if (due != Gap.NONE && (!last.isEmpty() || !pieces.isEmpty())) {
                boolean lineHasEnded = !last.isEmpty() && last.charAt(last.length() - 1) == '\n';
                last.append(due.text, lineHasEnded ? 1 : 0, due.text.length());
            }
            due = Gap.NONE;
        }

        private void endPiece() {
            pieces.add(last.toString());
            last.setLength(0);
        }
    }
}

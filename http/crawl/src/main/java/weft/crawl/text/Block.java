package weft.crawl.text;

import org.jspecify.annotations.Nullable;

/** A block of a page, or an inline element that has a role. Lengths are in characters, without white space. */
final class Block {
    /** Its element's number in the document, or -1 for the document itself. */
    final int place;

    final String tag;
    final Role role;
    final @Nullable Block parent;

    /** What is in no inner block; and how much of that is in links. */
    int ownText;

    int ownLinked;

    boolean dropped;
    boolean laysOut;
    boolean isDataTable;
    boolean inDataTable;
    boolean inCode;

    // Sums over this block, and those in it that have not been dropped.
    int text;
    int linked;
    int prose;
    int contents;
    int score;
    int codeBlocks;
    int tables;
    int cells;
    int headlines;

    Block(int place, String tag, Role role, @Nullable Block parent) {
        this.place = place;
        this.tag = tag;
        this.role = role;
        this.parent = parent;
    }

    boolean isWithin(Block other) {
        Block block = this;
        while (block != null && block.place > other.place) {
            block = block.parent;
        }
        return block != null && block.place == other.place;
    }
}

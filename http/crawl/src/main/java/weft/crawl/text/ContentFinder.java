package weft.crawl.text;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a page's main content. Blocks that say they are navigation, comments and the like go first. Of the rest, prose
 * counts for a block and links count against it, and the one with the best sum is the content. A manual has little prose
 * between its examples, so that block is then widened to hold every code block and table.
 */
final class ContentFinder {
    /** What each block costs, so that labels, dates and headlines count against the block around them. */
    private static final int LEAST_PROSE = 25;

    /** A page whose best block has less is a list of links, or very short. All of it is kept that has no other role. */
    private static final int LEAST_ARTICLE = 200;

    /** With such a share in its table of contents, a page is a chapter's index, and its prose only introduces that. */
    private static final double LEAST_CONTENTS = 0.2;

    private static final Set<String> LISTS = Set.of("ul", "ol", "dl");

    /** The places of the element that holds the content, of its headline, and of those within it that are left out. */
    record Choice(int root, int headline, BitSet dropped) {}

    private final List<Block> blocks;
    private final Block document;

    /** What the page itself calls its main content; or else the document. */
    private final Block main;

    ContentFinder(List<Block> blocks) {
        this.blocks = blocks;
        this.document = blocks.getFirst();
        addUp();
        this.main = blocks.stream()
                .filter(block -> block.role == Role.MAIN && block.text > 0)
                .findFirst()
                .orElse(document);
    }

    /** A forum's page is nothing but comments, and a page's classes can be wrong about all of it. */
    Choice choose() {
        markCodeAndTables();
        Block best = bestWithout(block -> block.role == Role.COMMENTS && block.headlines == 0 && !block.inCode);
        if (best.score < LEAST_ARTICLE) {
            best = bestWithout(_ -> false);
        }
        return main.text == 0 && best.score < LEAST_ARTICLE
                ? new Choice(main.place, main.place, new BitSet())
                : choiceAround(best);
    }

    private Block bestWithout(Predicate<Block> comments) {
        blocks.forEach(block -> block.dropped = false);
        addUp();
        drop(this::isUnseen);
        drop(comments);
        drop(this::isBoilerplate);
        return kept().max(Comparator.<Block>comparingInt(block -> block.score).thenComparingInt(block -> block.place))
                .orElse(document);
    }

    private Choice choiceAround(Block best) {
        Block frame = !main.dropped && (best.isWithin(main) || best.score < LEAST_ARTICLE) ? main : document;
        boolean isIndex = best.score < LEAST_ARTICLE || frame.contents > frame.text * LEAST_CONTENTS;
        Block root = isIndex ? frame : widened(best, frame);
        if (!isIndex && !isManual(frame) && !isMostlyLists(root, best)) {
            drop(block -> !best.isWithin(block) && isListOfLinks(block));
        }
        Block headline = kept().filter(block -> root.headlines == 0
                        && block.tag.equals("h1")
                        && block.place < root.place
                        && block.isWithin(frame))
                .reduce((_, later) -> later)
                .orElse(root);
        BitSet dropped = new BitSet();
        blocks.stream().filter(block -> block.dropped).forEach(block -> dropped.set(block.place));
        return new Choice(root.place, headline.place, dropped);
    }

    /** The questions of an FAQ are often buttons in headings. */
    private boolean isUnseen(Block block) {
        boolean isQuestion = block.tag.equals("button") && block.parent != null && block.parent.tag.matches("h\\d|dt");
        return block.role == Role.UNSEEN && block.codeBlocks == 0 && !isQuestion && !holdsMostProse(block);
    }

    private boolean isBoilerplate(Block block) {
        boolean suspect = block.role == Role.NAVIGATION || (block.role == Role.ASIDE && !hasTableOfManual(block));
        return suspect && block.codeBlocks == 0 && !block.inCode && !block.inDataTable && !holdsMostProse(block);
    }

    private boolean hasTableOfManual(Block block) {
        return block.tables > 0 && isManual(document);
    }

    /** A name is often wrong on such a block, as with "sidebar-left", or a form around the whole page. */
    private boolean holdsMostProse(Block block) {
        return block.prose > document.prose / 2
                && block.prose >= LEAST_ARTICLE
                && (main.isWithin(block) || block.isWithin(main));
    }

    private static boolean isListOfLinks(Block block) {
        return block.linked > block.text * 0.7 && block.codeBlocks + block.tables == 0 && !block.inDataTable;
    }

    /** An index that nothing calls one has its lists next to its prose. Teasers for other articles are wrapped deeper. */
    private boolean isMostlyLists(Block root, Block best) {
        int listed = kept().filter(block -> LISTS.contains(block.tag) && isListOfLinks(block) && block.isWithin(root))
                .filter(list ->
                        isAround(best, list.parent) || (list.parent != null && isAround(best, list.parent.parent)))
                .mapToInt(list -> list.text)
                .sum();
        return listed > root.text / 2;
    }

    private static boolean isAround(Block inner, @Nullable Block outer) {
        return outer != null && inner.isWithin(outer);
    }

    private static boolean isManual(Block frame) {
        return frame.codeBlocks > 0;
    }

    private static Block widened(Block best, Block frame) {
        Block root = best;
        while (root.parent != null && root.place > frame.place && isTooNarrow(root, frame)) {
            root = root.parent;
        }
        // Where there is no other prose, what is around it can only be its headings and links.
        return frame.prose - root.prose < LEAST_PROSE ? frame : root;
    }

    /** One paragraph can outscore its section, if that has a table of contents. */
    private static boolean isTooNarrow(Block root, Block frame) {
        return root.tag.equals("p")
                || root.inDataTable
                || root.codeBlocks < frame.codeBlocks
                || root.tables < frame.tables;
    }

    private Stream<Block> kept() {
        return blocks.stream().filter(block -> !block.dropped);
    }

    private void drop(Predicate<Block> unwanted) {
        for (Block block : blocks) {
            block.dropped |= block.parent != null && (block.parent.dropped || unwanted.test(block));
        }
        addUp();
    }

    /** One that holds another table, or the page's heading, only lays the page out. */
    private void markCodeAndTables() {
        for (Block block : blocks) {
            block.isDataTable =
                    block.tag.equals("table") && block.tables == 1 && block.cells > 1 && block.headlines == 0;
            block.inCode = block.parent != null && (block.parent.tag.equals("pre") || block.parent.inCode);
            block.inDataTable = block.parent != null && (block.parent.isDataTable || block.parent.inDataTable);
        }
        blocks.forEach(block -> block.laysOut = !block.isDataTable);
        addUp();
    }

    private void addUp() {
        blocks.forEach(ContentFinder::countOwn);
        for (Block block : blocks.reversed()) {
            Block parent = block.parent;
            if (parent != null && !block.dropped) {
                parent.text += block.text;
                parent.linked += block.linked;
                parent.contents += block.role == Role.CONTENTS ? block.text : block.contents;
                parent.prose += block.prose;
                parent.score += block.score;
                parent.codeBlocks += block.codeBlocks;
                parent.tables += block.tables;
                parent.cells += block.cells;
                parent.headlines += block.headlines;
            }
        }
    }

    private static void countOwn(Block block) {
        int unlinked = block.ownText - block.ownLinked;
        boolean countsWhole = block.inDataTable || block.tag.equals("pre");
        block.text = block.ownText;
        block.linked = block.ownLinked;
        block.contents = 0;
        block.prose = Math.max(0, unlinked - LEAST_PROSE);
        block.score = countsWhole || block.ownText == 0
                ? unlinked
                : unlinked - LEAST_PROSE - (block.ownLinked > unlinked ? block.ownLinked : 0);
        block.codeBlocks = block.tag.equals("pre") ? 1 : 0;
        block.tables = block.tag.equals("table") && !block.laysOut ? 1 : 0;
        block.cells = block.tag.equals("td") || block.tag.equals("th") ? 1 : 0;
        block.headlines = block.tag.equals("h1") ? 1 : 0;
    }
}

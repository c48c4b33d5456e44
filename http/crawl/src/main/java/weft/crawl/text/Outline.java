package weft.crawl.text;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;

/** Measures a page's blocks. Each is known by its element's place in the document, so that a second pass can find it. */
final class Outline implements Markup.Handler {
    /** Later ones count as a part of the block around them, which bounds the memory. */
    private static final int MOST_BLOCKS = 300_000;

    private final List<Block> blocks = new ArrayList<>();
    private final Deque<Runnable> onEnd = new ArrayDeque<>();
    private final Map<String, Role> rolesByClass = new HashMap<>();
    private Block current = new Block(-1, "", Role.UNKNOWN, null);
    private int places;
    private int linkDepth;
    private int hiddenDepth;

    Outline() {
        blocks.add(current);
    }

    @Override
    public void start(Name name, Attributes attributes) {
        Block outer = current;
        Role role = Role.of(name, attributes, rolesByClass);
        int link = name.is("a") && attributes.has("href") ? 1 : 0;
        int hidden = Blocks.holdsNoText(name) ? 1 : 0;
        if ((role != Role.UNKNOWN || Blocks.isBlock(name)) && blocks.size() < MOST_BLOCKS) {
            current = new Block(places, name.local(), role, outer);
            blocks.add(current);
        }
        places++;
        linkDepth += link;
        hiddenDepth += hidden;
        onEnd.push(() -> {
            current = outer;
            linkDepth -= link;
            hiddenDepth -= hidden;
        });
    }

    @Override
    public void text(String piece) {
        int characters = 0;
        for (int i = 0; hiddenDepth == 0 && i < piece.length(); i++) {
            characters += Blocks.isSpace(piece.charAt(i)) ? 0 : 1;
        }
        current.ownText += characters;
        current.ownLinked += linkDepth > 0 ? characters : 0;
    }

    @Override
    public void end(Name name) {
        onEnd.pop().run();
    }

    /** In the document's order, so each comes after its parent. The first stands for the document. */
    List<Block> blocks() {
        return blocks;
    }
}

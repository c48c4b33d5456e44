package weft.crawl.markup;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table's content back until its end, since a browser shows what is misplaced in a table before it. Past a limit, the table is
 * passed on as it comes.
 */
final class HeldTable implements Markup.Handler {
    /** In bytes of heap, for a table with all those in it. */
    private static final int HEAVIEST = 4 << 20;

    /** Where what is misplaced goes. */
    final Markup.Handler outer;

    private final HeldTable outermost;
    private @Nullable Recording held = new Recording(Long.MAX_VALUE);

    /** How much of this table's weight the outermost has counted. */
    private long counted;

    private long weightOfAll;

    HeldTable(Markup.Handler outer) {
        this.outer = outer;
        this.outermost = outer instanceof HeldTable table ? table.outermost : this;
    }

    @Override
    public void start(Name name, Attributes attributes) throws IOException {
        sink().start(name, attributes);
        weigh();
    }

    @Override
    public void text(String text) {
        sink().text(text);
        weigh();
    }

    @Override
    public void end(Name name) {
        sink().end(name);
        weigh();
    }

    /** Call at the table's end. */
    void release() throws IOException {
        if (held != null && outer instanceof HeldTable table && table.held != null) {
            table.held.append(held);
        } else {
            stopHolding();
        }
    }

    private Markup.Handler sink() {
        return held != null ? held : outer;
    }

    private void weigh() {
        if (held == null) {
            return;
        }
        outermost.weightOfAll += held.weight() - counted;
        counted = held.weight();
        try {
            if (outermost.weightOfAll > HEAVIEST) {
                stopHolding();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e); // A handler throws only at a start, and the scanner unwraps this.
        }
    }

    private void stopHolding() throws IOException {
        Recording waiting = held;
        if (waiting != null) {
            if (outer instanceof HeldTable table) {
                table.stopHolding();
            }
            held = null;
            waiting.sendTo(outer);
        }
    }
}

package weft.crawl.markup;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table's content back until its end, since a browser shows what is misplaced in a table before it. Past a limit, the table is
 * passed on as it comes.
 */
final class HeldTable implements Markup.Handler {
    /** In bytes of heap, for a table with all those in it. */
    private static final int HEAVIEST = 4 << 20;

    private static final int EVENT_WEIGHT = 48;

    private sealed interface Event {}

    private record Start(Name name, Attributes attributes) implements Event {}

    private record Text(String text) implements Event {}

    private record End(Name name) implements Event {}

    private record Inner(HeldTable table) implements Event {}

    /** Where what is misplaced goes. */
    final Markup.Handler outer;

    private final HeldTable outermost;
    private @Nullable List<Event> events = new ArrayList<>();
    private long weight;

    HeldTable(Markup.Handler outer) {
        this.outer = outer;
        this.outermost = outer instanceof HeldTable table ? table.outermost : this;
    }

    @Override
    public void start(Name name, Attributes attributes) throws IOException {
        add(new Start(name, attributes), attributes.weight());
    }

    @Override
    public void text(String text) {
        addUnchecked(new Text(text), 2 * text.length());
    }

    @Override
    public void end(Name name) {
        addUnchecked(new End(name), 0);
    }

    /** Call at the table's end. */
    void release() throws IOException {
        if (outer instanceof HeldTable table && table.events != null) {
            table.events.add(new Inner(this));
        } else {
            stopHolding();
        }
    }

    /** A handler throws only at a start, and the scanner unwraps this. */
    private void addUnchecked(Event event, int extraWeight) {
        try {
            add(event, extraWeight);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(Event event, int extraWeight) throws IOException {
        if (events == null) {
            send(event, outer);
            return;
        }
        events.add(event);
        outermost.weight += EVENT_WEIGHT + extraWeight;
        if (outermost.weight > HEAVIEST) {
            stopHolding();
        }
    }

    private void stopHolding() throws IOException {
        if (events != null) {
            if (outer instanceof HeldTable table) {
                table.stopHolding();
            }
            sendAll(outer);
            events = null;
        }
    }

    private void sendAll(Markup.Handler handler) throws IOException {
        for (Event event : events == null ? List.<Event>of() : events) {
            send(event, handler);
        }
    }

    private static void send(Event event, Markup.Handler handler) throws IOException {
        switch (event) {
            case Start start -> handler.start(start.name, start.attributes);
            case Text text -> handler.text(text.text);
            case End end -> handler.end(end.name);
            case Inner inner -> inner.table.sendAll(handler);
        }
    }
}

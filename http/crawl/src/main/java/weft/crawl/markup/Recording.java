package weft.crawl.markup;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Keeps what a handler is given, to send it again. That takes a fraction of the time of another pass over the bytes. */
public final class Recording implements Markup, Markup.Handler {
    /** In bytes of heap. Few pages of under 2 MB reach it. */
    private static final int HEAVIEST_PAGE = 16 << 20;

    private static final int EVENT_WEIGHT = 48;

    private sealed interface Event {}

    private record Start(Name name, Attributes attributes) implements Event {}

    private record Text(String text) implements Event {}

    private record End(Name name) implements Event {}

    private record Inner(Recording recording) implements Event {}

    private final List<Event> events = new ArrayList<>();
    private final long heaviest;
    private long weight;

    /** Past that weight, it only weighs. */
    Recording(long heaviest) {
        this.heaviest = heaviest;
    }

    /** Goes through the page once, and returns its recording; or the page itself, if that would be too heavy. */
    public static Markup of(Markup page) throws IOException {
        Recording recording = new Recording(HEAVIEST_PAGE);
        page.sendTo(recording);
        return recording.weight <= HEAVIEST_PAGE ? recording : page;
    }

    @Override
    public void start(Name name, Attributes attributes) {
        add(new Start(name, attributes), attributes.weight());
    }

    @Override
    public void text(String text) {
        add(new Text(text), 2 * text.length());
    }

    @Override
    public void end(Name name) {
        add(new End(name), 0);
    }

    @Override
    public void sendTo(Handler handler) throws IOException {
        for (Event event : events) {
            switch (event) {
                case Start start -> handler.start(start.name, start.attributes);
                case Text text -> handler.text(text.text);
                case End end -> handler.end(end.name);
                case Inner inner -> inner.recording.sendTo(handler);
            }
        }
    }

    /** The inner one keeps its own weight. */
    void append(Recording inner) {
        events.add(new Inner(inner));
    }

    /** Roughly the bytes of heap that it holds. */
    long weight() {
        return weight;
    }

    private void add(Event event, int extraWeight) {
        weight += EVENT_WEIGHT + extraWeight;
        if (weight <= heaviest) {
            events.add(event);
        } else if (!events.isEmpty()) {
            events.clear();
        }
    }
}

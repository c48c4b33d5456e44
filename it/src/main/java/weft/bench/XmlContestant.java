package weft.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weft.Generator;
import weft.Weft;
import weft.examples.PullXml;
import weft.examples.XmlEvents;
import weft.examples.XmlEvents.Event;

/** Ways to get the events of one 6 MB document to the code that counts them. */
enum XmlContestant {
    WEFT("Weft, pull-xml"),
    BARE_SAX("Bare SAX"),
    QUEUE("LinkedBlockingQueue of 256"),
    LONG_QUEUE("LinkedBlockingQueue, unbounded");

    private static final int ITEMS = 67_000;
    private static final int EVENTS = 10 * ITEMS + 2;
    private static final Event LAST = new XmlEvents.End("");

    private final String label;

    XmlContestant(String label) {
        this.label = label;
    }

    static void main(String[] args) throws Exception {
        byte[] xml = IntStream.range(0, ITEMS)
                .mapToObj(i -> "<item id='%d'><name>Item number %d of the catalogue</name><price>%d.50</price></item>\n"
                        .formatted(i, i, i % 100))
                .collect(Collectors.joining("", "<items>", "</items>"))
                .getBytes(UTF_8);
        Meter meter = Meter.start();
        XmlContestant contestant = valueOf(args[0]);
        Runnable loop = () -> Meter.repeatUncounted(() -> {
            Tally tally = new Tally(meter);
            contestant.parse(new ByteArrayInputStream(xml), tally);
            if (tally.events < EVENTS) { // The parser splits some texts.
                throw new IOException("Only " + tally.events + " events");
            }
        });
        if (contestant == WEFT) {
            Weft.run(loop::run);
        } else {
            loop.run();
        }
    }

    private void parse(InputStream xml, Tally tally) throws Exception {
        switch (this) {
            case WEFT -> pull(xml, tally);
            case BARE_SAX -> XmlEvents.parser().parse(xml, new XmlEvents(tally));
            case QUEUE -> handOver(xml, tally, new LinkedBlockingQueue<>(256));
            case LONG_QUEUE -> handOver(xml, tally, new LinkedBlockingQueue<>());
        }
    }

    private static void pull(InputStream xml, Tally tally) throws Exception {
        try (Generator<Event> events = PullXml.events(xml)) {
            for (Event event : events) {
                tally.accept(event);
            }
        }
    }

    private static void handOver(InputStream xml, Tally tally, BlockingQueue<Event> queue) throws InterruptedException {
        Consumer<Event> put = event -> {
            try {
                queue.put(event);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        };
        Thread.ofPlatform().start(() -> {
            try {
                XmlEvents.parser().parse(xml, new XmlEvents(put));
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
            put.accept(LAST);
        });
        for (Event event = queue.take(); !event.equals(LAST); event = queue.take()) {
            tally.accept(event);
        }
    }

    @Override
    public String toString() {
        return label;
    }

    private static final class Tally implements Consumer<Event> {
        private final Meter meter;
        private int events;

        @SuppressWarnings("UnusedVariable") // It keeps the compiler from leaving the events unmade.
        @Nullable
        Event latest;

        Tally(Meter meter) {
            this.meter = meter;
        }

        @Override
        public void accept(Event event) {
            latest = event;
            if (++events % 1000 == 0) {
                meter.count();
            }
        }
    }
}

package weft.cli.report;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Shows how the run is going, from a thread of its own, so that a stuck terminal holds up nothing else. */
public final class Progress implements AutoCloseable {
    private static final Duration BETWEEN_FRAMES = Duration.ofMillis(200);
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(10);
    private static final String ERASE_LINE = "\r\033[K";
    private static final int BAR = 16;
    /** The rate is that of so many frames or lines. */
    private static final int RECENT = 50;

    private record Reading(long nanos, long done) {}

    private final Supplier<Summary.Counts> source;
    private final String unit;
    private final Supplier<OptionalLong> total;
    private final BooleanSupplier offline;
    private final boolean live;
    private final ArrayDeque<Reading> readings = new ArrayDeque<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread thread =
            Thread.ofPlatform().name("weft-progress").daemon().unstarted(this::show);

    /** @param live whether to draw a bar in place, rather than print a line now and then */
    public Progress(
            Supplier<Summary.Counts> source,
            String unit,
            Supplier<OptionalLong> total,
            BooleanSupplier offline,
            boolean live) {
        this.source = source;
        this.unit = unit;
        this.total = total;
        this.offline = offline;
        this.live = live;
    }

    public Progress start() {
        thread.start();
        return this;
    }

    /** At most 80 columns wide, for lists of under a hundred million rows. */
    static String line(Summary.Counts counts, String unit, OptionalLong total, double perSecond, boolean withBar) {
        String rest = String.format(
                Locale.ROOT,
                perSecond < 10 ? "  %.1f/s  %,d failed" : "  %,.0f/s  %,d failed",
                perSecond,
                counts.failed());
        if (total.isEmpty()) {
            return String.format(Locale.ROOT, "%,d %s", counts.done(), unit) + rest;
        }
        long all = Math.max(total.getAsLong(), Math.max(counts.done(), 1));
        int filled = (int) (BAR * counts.done() / all);
        String bar = withBar ? "[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "] " : "";
        Duration left = Duration.ofSeconds((long) Math.min(Math.ceil((all - counts.done()) / perSecond), 1e9));
        return String.format(Locale.ROOT, "%s%,d/%,d%s", bar, counts.done(), all, rest)
                + (perSecond > 0
                        ? String.format(
                                Locale.ROOT,
                                "  %d:%02d:%02d left",
                                left.toHours(),
                                left.toMinutesPart(),
                                left.toSecondsPart())
                        : "");
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            thread.join();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void show() {
        try {
            rate(source.get().done());
            while (!closed.await((live ? BETWEEN_FRAMES : BETWEEN_LINES).toMillis(), TimeUnit.MILLISECONDS)) {
                Summary.Counts counts = source.get();
                String line = offline.getAsBoolean()
                        ? "No host can be reached. Waiting for the network..."
                        : line(counts, unit, total.get(), rate(counts.done()), live);
                System.err.print(live ? ERASE_LINE + line : line + System.lineSeparator());
            }
        } catch (InterruptedException _) {
            // Nothing interrupts this thread but the end of the JVM.
        }
        System.err.print(live ? ERASE_LINE : "");
    }

    private double rate(long done) {
        Reading now = new Reading(System.nanoTime(), done);
        readings.add(now);
        Reading then = readings.size() > RECENT ? readings.remove() : readings.element();
        return (now.done - then.done) * 1e9 / Math.max(1, now.nanos - then.nanos);
    }
}

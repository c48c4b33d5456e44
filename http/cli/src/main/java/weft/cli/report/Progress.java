package weft.cli.report;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Shows how the run is going, from a thread of its own, so that a stuck terminal holds up nothing else. */
public final class Progress implements AutoCloseable {
    private static final Duration BETWEEN_FRAMES = Duration.ofMillis(200);
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(10);
    private static final String ERASE_LINE = "\r\033[K";
    private static final int BAR = 16;
    /** The rate is that of so many frames or lines. */
    private static final int RECENT = 50;

    private static final int WIDEST = 79;

    private record Reading(long nanos, long done, long bytes) {}

    /** How fast it goes, each in a second; and how many bytes have come in all. */
    record Pace(double items, double bytes, long totalBytes) {}

    /** What is shown. Its methods are called on the progress thread. */
    public interface Source {
        Summary.Counts counts();

        /** How many items there are in all, once that is known. */
        default OptionalLong total() {
            return OptionalLong.empty();
        }

        /** The items that wait, where more keep turning up. */
        default OptionalLong queued() {
            return OptionalLong.empty();
        }

        default long bytes() {
            return 0;
        }

        default OptionalLong bytesLeft() {
            return OptionalLong.empty();
        }

        default boolean isOffline() {
            return false;
        }
    }

    private final Source source;
    private final String unit;
    private final boolean live;
    private final ArrayDeque<Reading> readings = new ArrayDeque<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread thread =
            Thread.ofPlatform().name("weft-progress").daemon().unstarted(this::show);

    /** With {@code live}, it draws a bar in place, rather than print a line now and then. */
    public Progress(Source source, String unit, boolean live) {
        this.source = source;
        this.unit = unit;
        this.live = live;
    }

    public Progress start() {
        thread.start();
        return this;
    }

    /** A live line must not wrap, so it loses its bar where that would not fit. */
    static String line(Source source, String unit, Pace pace, boolean live) {
        Summary.Counts counts = source.counts();
        OptionalLong total = source.total();
        String rest = String.format(
                        Locale.ROOT,
                        pace.items < 10 ? "  %.1f/s  %,d failed" : "  %,.0f/s  %,d failed",
                        pace.items,
                        counts.failed())
                + (pace.totalBytes == 0 ? "" : "  " + size((double) pace.totalBytes) + "  " + size(pace.bytes) + "/s");
        if (total.isEmpty()) {
            OptionalLong queued = source.queued();
            return String.format(Locale.ROOT, "%,d %s", counts.done(), unit)
                    + (queued.isEmpty() ? "" : String.format(Locale.ROOT, "  %,d queued", queued.getAsLong()))
                    + rest;
        }

        OptionalLong bytesLeft = source.bytesLeft();
        long all = Math.max(total.getAsLong(), Math.max(counts.done(), 1));
        String text = String.format(Locale.ROOT, "%,d/%,d", counts.done(), all)
                + rest
                + (bytesLeft.isPresent() && pace.bytes > 0
                        ? timeLeft(bytesLeft.getAsLong(), pace.bytes)
                        : timeLeft(all - counts.done(), pace.items));
        int filled = (int) (BAR * counts.done() / all);
        String withBar = "[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "] " + text;
        if (!live) {
            return text;
        }
        return withBar.length() <= WIDEST ? withBar : text.substring(0, Math.min(text.length(), WIDEST));
    }

    private static String timeLeft(long amount, double perSecond) {
        Duration left = Duration.ofSeconds((long) Math.min(Math.ceil(amount / perSecond), 1e9));
        return perSecond > 0
                ? String.format(
                        Locale.ROOT, "  %d:%02d:%02d left", left.toHours(), left.toMinutesPart(), left.toSecondsPart())
                : "";
    }

    private static String size(double bytes) {
        int power = (int) Math.clamp(Math.log(Math.max(bytes, 1)) / Math.log(1024), 1, 4);
        return String.format(Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, power), "KMGT".charAt(power - 1));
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
            pace();
            while (!closed.await((live ? BETWEEN_FRAMES : BETWEEN_LINES).toMillis(), TimeUnit.MILLISECONDS)) {
                long doneBefore = readings.getLast().done;
                Pace pace = pace();
                String line = source.isOffline() && readings.getLast().done == doneBefore
                        ? "Hosts cannot be reached or looked up. Waiting up to 10 minutes for the network..."
                        : line(source, unit, pace, live);
                System.err.print(live ? ERASE_LINE + line : line + System.lineSeparator());
            }
        } catch (InterruptedException _) {
            // Nothing interrupts this thread but the end of the JVM.
        }
        System.err.print(live ? ERASE_LINE : "");
    }

    private Pace pace() {
        Reading now = new Reading(System.nanoTime(), source.counts().done(), source.bytes());
        readings.add(now);
        Reading then = readings.size() > RECENT ? readings.remove() : readings.element();
        double seconds = Math.max(1, now.nanos - then.nanos) / 1e9;
        return new Pace((now.done - then.done) / seconds, (now.bytes - then.bytes) / seconds, now.bytes);
    }
}

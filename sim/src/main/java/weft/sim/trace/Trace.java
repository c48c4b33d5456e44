package weft.sim.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What has happened in a simulation: the latest events, and a fingerprint of them all. For its hub. */
public final class Trace {
    private static final int MOST_KEPT = 10_000;
    private static final int LONGEST_TEXT = 72;
    private static final String ENCRYPTED = "TLS records";
    private static final String BYTES = "";

    /** @param size 0 for anything but data in the clear */
    private record Event(long nanos, String who, @Nullable String whom, String what, long size) {
        @Override
        public String toString() {
            String count = size == 1 ? "1 byte" : size + " bytes";
            String words = size == 0 ? what : what.isEmpty() ? count : what + " (" + count + ")";
            return String.format(
                    Locale.ROOT,
                    "%4d.%06d  %s%s  %s",
                    nanos / 1_000_000_000,
                    nanos / 1000 % 1_000_000,
                    who,
                    whom == null ? "" : " > " + whom,
                    words);
        }
    }

    private final LongSupplier clock;
    private final ArrayDeque<Event> events = new ArrayDeque<>();
    private long fingerprint;
    private boolean ended;

    public Trace(LongSupplier clock) {
        this.clock = clock;
    }

    /** Something that has happened at one host. */
    public void note(String who, String what) {
        add(who, null, printable(what), 0);
    }

    public void signal(String from, String to, String what) {
        add(from, to, what, 0);
    }

    /** Shows the first line of what is text. */
    public void data(String from, String to, byte[] bytes) {
        int end = 0;
        while (end < Math.min(bytes.length, LONGEST_TEXT) && bytes[end] >= ' ' && bytes[end] <= '~') {
            end++;
        }
        boolean isText = end == bytes.length || end == LONGEST_TEXT || bytes[end] == '\r' || bytes[end] == '\n';
        add(from, to, isText ? new String(bytes, 0, end, US_ASCII) : BYTES, bytes.length);
    }

    /** Has no size, since a signature's differs from run to run. */
    public void encrypted(String from, String to) {
        add(from, to, ENCRYPTED, 0);
    }

    /** What follows is only clean-up. */
    public void end() {
        ended = true;
    }

    public long fingerprint() {
        return fingerprint;
    }

    /** Each line is put into words only when it is read. */
    public List<String> lines() {
        List<Event> all = List.copyOf(events);
        return new AbstractList<>() {
            @Override
            public String get(int index) {
                return all.get(index).toString();
            }

            @Override
            public int size() {
                return all.size();
            }
        };
    }

    private void add(String who, @Nullable String whom, String what, long size) {
        if (ended) {
            return;
        }
        Event event = new Event(clock.getAsLong(), who, whom, what, size);
        fingerprint = fingerprint * 0x9E3779B97F4A7C15L + Objects.hash(event.nanos, who, whom, what, size);
        Event last = events.peekLast();
        if (last != null && continues(last, event)) {
            events.removeLast();
            event = new Event(last.nanos, who, whom, last.what, last.size + size);
        } else if (events.size() == MOST_KEPT) {
            events.removeFirst();
        }
        events.add(event);
    }

    /** A run of data that shows nothing is one line. */
    private static boolean continues(Event last, Event next) {
        return last.who.equals(next.who)
                && Objects.equals(last.whom, next.whom)
                && next.whom != null
                && last.what.equals(next.what)
                && (next.what.equals(BYTES) || next.what.equals(ENCRYPTED));
    }

    private static String printable(String text) {
        return text.chars().anyMatch(Character::isISOControl) ? text.replaceAll("\\p{Cc}", "?") : text;
    }
}

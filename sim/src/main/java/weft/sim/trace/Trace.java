package weft.sim.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;

/** What has happened in a simulation: the latest events, and a fingerprint of them all. Not thread-safe. */
public final class Trace {
    private static final int MOST_KEPT = 10_000;
    private static final int LONGEST_TEXT = 72;
    private static final String ENCRYPTED = "TLS records";
    private static final String BYTES = "";

    /**
     * What one socket has sent another.
     *
     * @param size 0 for anything but data in the clear
     */
    public record Message(String from, String to, String what, long size) {}

    private enum Kind {
        NOTE(""),
        SEND(" > "),
        ARRIVAL(" < ");

        final String arrow;

        Kind(String arrow) {
            this.arrow = arrow;
        }
    }

    private record Event(long nanos, Kind kind, String from, String to, String what, long size) {
        Event plus(Event next) {
            return new Event(nanos, kind, from, to, what, size + next.size);
        }

        /** Whether both are data that shows nothing, on its way between the same sockets. */
        boolean isOfOneRunWith(Event other) {
            return kind != Kind.NOTE
                    && (what.equals(BYTES) || what.equals(ENCRYPTED))
                    && what.equals(other.what)
                    && from.equals(other.from)
                    && to.equals(other.to);
        }

        @Override
        public String toString() {
            String count = size == 1 ? "1 byte" : size + " bytes";
            return String.format(
                    Locale.ROOT,
                    "%4d.%06d  %s  %s",
                    nanos / 1_000_000_000,
                    nanos / 1000 % 1_000_000,
                    kind == Kind.ARRIVAL ? to + kind.arrow + from : from + kind.arrow + to,
                    size == 0 ? what : what.isEmpty() ? count : what + " (" + count + ")");
        }
    }

    private final LongSupplier clock;
    private final ArrayDeque<Event> events = new ArrayDeque<>();
    private long fingerprint;
    private long datagrams;
    private boolean ended;

    public Trace(LongSupplier clock) {
        this.clock = clock;
    }

    /** Something that has happened at one host. */
    public void note(String who, String what) {
        add(Kind.NOTE, who, "", printable(what), 0);
    }

    public Message signal(String from, String to, String what) {
        return sent(new Message(from, to, what, 0));
    }

    public Message data(String from, String to, byte[] bytes) {
        return sent(new Message(from, to, firstLineOf(bytes), bytes.length));
    }

    /** Has no size, since a signature's differs from run to run. */
    public Message encrypted(String from, String to) {
        return signal(from, to, ENCRYPTED);
    }

    /** Datagrams may look alike, and overtake each other, so each has a number. */
    public Message datagram(String from, String to, byte[] bytes) {
        String text = firstLineOf(bytes);
        return sent(
                new Message(from, to, "datagram " + ++datagrams + (text.isEmpty() ? "" : ": " + text), bytes.length));
    }

    /** All of it has reached the other host. */
    public void arrived(Message message) {
        add(Kind.ARRIVAL, message.from, message.to, message.what, message.size);
    }

    public void lost(Message message) {
        add(Kind.ARRIVAL, message.from, message.to, "never gets " + message.what, message.size);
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

    private Message sent(Message message) {
        add(Kind.SEND, message.from, message.to, message.what, message.size);
        return message;
    }

    private void add(Kind kind, String from, String to, String what, long size) {
        if (ended) {
            return;
        }
        Event event = new Event(clock.getAsLong(), kind, from, to, what, size);
        mix(event.nanos);
        mix(kind.arrow.hashCode() + 31L * from.hashCode());
        mix(to.hashCode() + 31L * what.hashCode());
        mix(size);
        if (!joinsRun(event)) {
            if (events.size() == MOST_KEPT) {
                events.removeFirst();
            }
            events.add(event);
        }
    }

    private void mix(long value) {
        fingerprint = Long.rotateLeft(fingerprint * 0x9E3779B97F4A7C15L, 29) + value;
    }

    /** A run of data that shows nothing is one line for its sends, and one for its arrivals. */
    private boolean joinsRun(Event next) {
        if (events.isEmpty() || !events.getLast().isOfOneRunWith(next)) {
            return false;
        }
        Event last = events.removeLast();
        if (last.kind == next.kind) {
            events.add(last.plus(next));
            return true;
        }
        boolean joins = !events.isEmpty() && events.getLast().isOfOneRunWith(next);
        if (joins) {
            events.add(events.removeLast().plus(next));
        }
        events.add(last);
        return joins;
    }

    /** Is empty for what is not text. */
    private static String firstLineOf(byte[] bytes) {
        int end = 0;
        while (end < Math.min(bytes.length, LONGEST_TEXT) && bytes[end] >= ' ' && bytes[end] <= '~') {
            end++;
        }
        boolean isText = end == bytes.length || end == LONGEST_TEXT || bytes[end] == '\r' || bytes[end] == '\n';
        return isText ? new String(bytes, 0, end, US_ASCII) : BYTES;
    }

    private static String printable(String text) {
        return text.chars().anyMatch(Character::isISOControl) ? text.replaceAll("\\p{Cc}", "?") : text;
    }
}

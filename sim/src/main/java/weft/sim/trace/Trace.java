package weft.sim.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import weft.sim.trace.Event.Kind;

/** What has happened in a simulation: the latest events, and a fingerprint of them all. Not thread-safe. */
public final class Trace {
    private static final int MOST_KEPT = 10_000;
    private static final int MOST_EARLIER_STEPS = 100;
    private static final int LONGEST_TEXT = 72;
    private static final String ENCRYPTED = "TLS records";
    private static final String BYTES = "";

    /**
     * What one socket has sent another.
     *
     * @param size 0 for anything but data in the clear
     */
    public record Message(long number, String from, String to, String what, long size) {}

    private final LongSupplier clock;

    private final ArrayDeque<Event> events = new ArrayDeque<>();
    /** The first faults and switches are kept, however long the run. */
    private final List<Event> earlierSteps = new ArrayList<>();

    private long fingerprint;
    private long messages;
    private long datagrams;
    private boolean failed;
    private boolean ended;

    public Trace(LongSupplier clock) {
        this.clock = clock;
    }

    /** Something that has happened at one host. */
    public void note(String who, String what) {
        add(Kind.NOTE, who, what, 0, "");
    }

    public void lookup(String who, String what) {
        add(Kind.LOOKUP, who, what, 0, "");
    }

    public void fault(String who, String what, String place) {
        add(Kind.FAULT, who, what, 0, place);
    }

    public void fault(String who, String what, String place, Message struck) {
        add(Kind.FAULT, who, what, struck.number, place);
    }

    public void switched(String who, String what, String place) {
        add(Kind.SWITCH, who, what, 0, place);
    }

    /** Marks where a failure began. Only the first counts, since the others follow from it. */
    public void failure(String who) {
        if (!failed) {
            failed = true;
            add(Kind.FAILURE, who, "", 0, "");
        }
    }

    public Message signal(String from, String to, String what) {
        return sent(from, to, what, 0);
    }

    public Message data(String from, String to, byte[] bytes) {
        return sent(from, to, firstLineOf(bytes), bytes.length);
    }

    /** Has no size, since a signature's differs from run to run. */
    public Message encrypted(String from, String to) {
        return signal(from, to, ENCRYPTED);
    }

    /** Datagrams may look alike, and overtake each other, so each has a number. */
    public Message datagram(String from, String to, byte[] bytes) {
        String text = firstLineOf(bytes);
        return sent(from, to, "datagram " + ++datagrams + (text.isEmpty() ? "" : ": " + text), bytes.length);
    }

    /** All of it has reached the other host. */
    public void arrived(Message message) {
        add(Kind.ARRIVAL, message, message.what);
    }

    public void lost(Message message) {
        add(Kind.LOSS, message, "never gets " + message.what);
    }

    /** What follows is only clean-up. */
    public void end() {
        ended = true;
    }

    public long fingerprint() {
        return fingerprint;
    }

    public List<Event> events() {
        List<Event> all = new ArrayList<>(earlierSteps);
        all.addAll(events);
        return all;
    }

    /** The latest of the events that the fingerprint covers. Each is put into words only when it is read. */
    public List<String> lines() {
        List<Event> all = events.stream().filter(Trace::isFingerprinted).toList();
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

    private Message sent(String from, String to, String what, long size) {
        Message message = new Message(++messages, from, to, what, size);
        add(Kind.SEND, message, what);
        return message;
    }

    private void add(Kind kind, String who, String what, long message, String place) {
        add(new Event(clock.getAsLong(), kind, who, "", printable(what), 0, message, printable(place)));
    }

    private void add(Kind kind, Message message, String what) {
        add(new Event(clock.getAsLong(), kind, message.from, message.to, what, message.size, message.number, ""));
    }

    private void add(Event event) {
        if (ended) {
            return;
        }
        if (isFingerprinted(event)) {
            mix(event.nanos());
            mix(event.kind().arrow.hashCode() + 31L * event.from().hashCode());
            mix(event.to().hashCode() + 31L * event.what().hashCode());
            mix(event.size());
        }
        if (!joinsRun(event)) {
            if (events.size() == MOST_KEPT) {
                Event oldest = events.removeFirst();
                if (oldest.isStep() && earlierSteps.size() < MOST_EARLIER_STEPS) {
                    earlierSteps.add(oldest);
                }
            }
            events.add(event);
        }
    }

    /** Only a replay records its switches. */
    private static boolean isFingerprinted(Event event) {
        return event.kind() != Kind.SWITCH && event.kind() != Kind.FAILURE;
    }

    private void mix(long value) {
        fingerprint = Long.rotateLeft(fingerprint * 0x9E3779B97F4A7C15L, 29) + value;
    }

    /** A run of data that shows nothing is one line for its sends, and one for its arrivals. */
    private boolean joinsRun(Event next) {
        if (events.isEmpty() || !areOfOneRun(events.getLast(), next)) {
            return false;
        }
        Event last = events.removeLast();
        if (last.kind() == next.kind()) {
            events.add(last.plus(next));
            return true;
        }
        boolean joins = !events.isEmpty() && areOfOneRun(events.getLast(), next);
        if (joins) {
            events.add(events.removeLast().plus(next));
        }
        events.add(last);
        return joins;
    }

    private static boolean areOfOneRun(Event one, Event other) {
        return one.isMessage()
                && (one.what().equals(BYTES) || one.what().equals(ENCRYPTED))
                && one.what().equals(other.what())
                && one.from().equals(other.from())
                && one.to().equals(other.to());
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

    /** Keeps a text on one line, and from steering a terminal. */
    public static String printable(String text) {
        return text.chars().anyMatch(Character::isISOControl) ? text.replaceAll("\\p{Cc}", "?") : text;
    }
}

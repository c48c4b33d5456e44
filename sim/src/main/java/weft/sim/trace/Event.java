package weft.sim.trace;

import java.util.Locale;

/**
 * One line of a trace.
 *
 * @param from the host, or for a message the socket that sent it, as in {@code api.test:80}
 * @param to the socket that a message is for, and otherwise empty
 * @param size of a message. 0 for anything but data in the clear
 * @param message the number of the message that is sent, arrives, is lost or is struck by a fault, and otherwise 0. A run of
 *     messages that show no text is one event, with the number of its first
 * @param place the line of code, or empty
 */
public record Event(long nanos, Kind kind, String from, String to, String what, long size, long message, String place) {
    /** What has happened. */
    public enum Kind {
        /** A line from {@code sim.log}, or another remark. */
        NOTE(""),
        LOOKUP(""),
        /** A fault begins or ends. */
        FAULT(""),
        /** A thread is switched out by force, or goes on after that. */
        SWITCH(""),
        /** What failed the run. */
        FAILURE(""),
        SEND(" > "),
        ARRIVAL(" < "),
        LOSS(" < ");

        final String arrow;

        Kind(String arrow) {
            this.arrow = arrow;
        }
    }

    public boolean isMessage() {
        return !to.isEmpty();
    }

    public boolean isStep() {
        return kind == Kind.FAULT || kind == Kind.SWITCH;
    }

    /** The host at which it happened. */
    public String host() {
        return isMessage() ? hostOf(kind == Kind.SEND ? from : to) : from;
    }

    public static String hostOf(String socket) {
        return socket.substring(0, socket.lastIndexOf(':'));
    }

    /** What happened, with the size of a message. */
    public String text() {
        String count = size == 1 ? "1 byte" : size + " bytes";
        return size == 0 ? what : what.isEmpty() ? count : what + " (" + count + ")";
    }

    /** In seconds, to the microsecond. */
    public String time() {
        return String.format(Locale.ROOT, "%d.%06d", nanos / 1_000_000_000, nanos / 1000 % 1_000_000);
    }

    @Override
    public String toString() {
        String who = isMessage() && kind != Kind.SEND ? to + kind.arrow + from : from + kind.arrow + to;
        return String.format("%11s  %s  %s", time(), who, text());
    }

    Event plus(Event next) {
        return new Event(nanos, kind, from, to, what, size + next.size, message, place);
    }
}

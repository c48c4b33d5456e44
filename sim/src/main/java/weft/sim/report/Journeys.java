package weft.sim.report;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import weft.sim.trace.Event;
import weft.sim.trace.Event.Kind;

/** Which send each arrival, loss and fault belongs to. A row is the index of an event. */
final class Journeys {
    private static final int NONE = -1;

    private record Route(String from, String to) {}

    /** For a fault that names only the number of its message. */
    private static final Route ANY_ROUTE = new Route("", "");

    private final List<Event> events;
    private final Map<Route, NavigableMap<Long, Integer>> sendsByNumber = new HashMap<>();
    private final BitSet endedSends = new BitSet();
    private final BitSet struckSends = new BitSet();

    Journeys(List<Event> events) {
        this.events = events;
        for (int row = 0; row < events.size(); row++) {
            Event event = events.get(row);
            if (event.kind() == Kind.SEND) {
                sendsOn(routeOf(event)).put(event.message(), row);
                sendsOn(ANY_ROUTE).put(event.message(), row);
            }
        }
        for (int row = 0; row < events.size(); row++) {
            Event event = events.get(row);
            int send = sendOf(row);
            if (send != NONE && isEnd(event)) {
                endedSends.set(send);
            } else if (send != NONE && event.kind() == Kind.FAULT) {
                struckSends.set(send);
            }
        }
    }

    static boolean isEnd(Event event) {
        return event.kind() == Kind.ARRIVAL || event.kind() == Kind.LOSS;
    }

    /** One send stands for a run of messages, and has the number of the first. Is negative if the trace has none. */
    int sendOf(int row) {
        Event event = events.get(row);
        Map.Entry<Long, Integer> send = sendsOn(routeOf(event)).floorEntry(event.message());
        return event.message() == 0 || send == null ? NONE : send.getValue();
    }

    /** Whether it is one end of a message whose other end is not in the trace. */
    boolean isPartial(int row) {
        Event event = events.get(row);
        return event.kind() == Kind.SEND ? !endedSends.get(row) : isEnd(event) && sendOf(row) == NONE;
    }

    /** Whether it is about a message that a fault has held up or lost. */
    boolean isStruck(int row) {
        int send = sendOf(row);
        return send != NONE && struckSends.get(send);
    }

    private NavigableMap<Long, Integer> sendsOn(Route route) {
        return sendsByNumber.computeIfAbsent(route, _ -> new TreeMap<>());
    }

    private static Route routeOf(Event event) {
        return event.isMessage() ? new Route(event.from(), event.to()) : ANY_ROUTE;
    }
}

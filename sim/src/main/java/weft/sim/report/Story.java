package weft.sim.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import weft.sim.trace.Event;
import weft.sim.trace.Event.Kind;
import weft.sim.trace.Trace;

/** Tells a failed run in a few lines: its steps, the messages that they struck, the failure, and what lies nearest to those. */
public final class Story {
    private static final int USUAL_LINES = 22;
    private static final int MOST_LINES = 40;
    private static final int LONGEST_FAILURE = 160;
    private static final Set<String> ROUTINE_SIGNALS = Set.of("connects", "accepts", "closes");

    private static final Set<String> LESSER_SIGNALS = Set.of("refuses", "resets");

    private Story() {}

    public static List<String> of(List<Event> run) {
        List<Event> events = run.stream().filter(event -> !isRoutine(event)).toList();
        NavigableSet<Integer> shown = landmarks(events);
        List<Integer> landmarks = List.copyOf(shown);
        IntStream.range(0, events.size())
                .boxed()
                .filter(index -> !shown.contains(index))
                .sorted(Comparator.comparingInt(index -> distance(index, landmarks, events)))
                .limit(Math.max(0, USUAL_LINES - shown.size()))
                .toList()
                .forEach(shown::add);

        List<String> lines = new ArrayList<>();
        int next = 0;
        for (int index : shown) {
            if (index > next) {
                lines.add(index == next + 1 ? tell(events.get(next)) : "        ...  " + (index - next) + " more");
            }
            lines.add(tell(events.get(index)));
            next = index + 1;
        }
        return lines;
    }

    /** The events up to the failure, which is put into words. What follows it is only clean-up. */
    public static List<Event> endingIn(Throwable failure, List<Event> run) {
        List<Event> events = new ArrayList<>(
                run.stream().takeWhile(event -> event.kind() != Kind.FAILURE).toList());
        if (events.size() < run.size()) {
            Event mark = run.get(events.size());
            String text = Place.unwrapped(failure)
                    .toString()
                    .replaceFirst("^[\\w.]+\\.", "")
                    .replaceAll("\\n\\s+at .*", "").replaceAll("\\s+", " ")
                    .strip();
            String brief = text.length() > LONGEST_FAILURE ? text.substring(0, LONGEST_FAILURE) + "..." : text;
            events.add(new Event(
                    mark.nanos(),
                    Kind.FAILURE,
                    mark.from(),
                    "",
                    Trace.printable(brief),
                    0,
                    0,
                    Trace.printable(Place.of(failure))));
        }
        return events;
    }

    private static NavigableSet<Integer> landmarks(List<Event> events) {
        Set<Long> struck = new HashSet<>();
        events.stream().filter(Event::isStep).forEach(step -> struck.add(step.message()));
        NavigableSet<Integer> landmarks = new TreeSet<>();
        for (int i = events.size() - 1; i >= 0 && landmarks.size() < MOST_LINES; i--) {
            Event event = events.get(i);
            if (event.isStep()
                    || event.kind() == Kind.FAILURE
                    || (event.isMessage() && struck.contains(event.message()))) {
                landmarks.add(i);
            }
        }
        return landmarks;
    }

    /** What leads up to the failure says most, and a socket's signal least. */
    private static int distance(int index, List<Integer> landmarks, List<Event> events) {
        int toFailure = (events.size() - index) / 4;
        int nearest = landmarks.stream()
                .mapToInt(landmark -> Math.abs(landmark - index))
                .reduce(toFailure, Math::min);
        Event event = events.get(index);
        return event.isMessage() && LESSER_SIGNALS.contains(event.what()) ? nearest + USUAL_LINES : nearest;
    }

    private static boolean isRoutine(Event event) {
        return (event.kind() == Kind.LOOKUP && event.what().startsWith("resolves"))
                || (event.isMessage() && event.size() == 0 && ROUTINE_SIGNALS.contains(event.what()));
    }

    private static String tell(Event event) {
        String mark = event.isStep() ? "*" : event.kind() == Kind.FAILURE ? "!" : " ";
        String line = event + (event.place().isEmpty() ? "" : ", at " + event.place());
        return line.startsWith(" ") ? mark + line.substring(1) : mark + line;
    }
}

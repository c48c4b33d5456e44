package weft.sim.statics;

import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import weft.sim.machine.Machine;
import weft.sim.plans.Plans;

/** The project's static initialisers that have wanted the network in one run. One that goes on without it may keep a fallback for good. */
public final class SocketsOfInitialisers {
    private final Machine machine;
    private final Set<String> refused = new TreeSet<>();
    private final Set<String> interrupted = new TreeSet<>();

    public SocketsOfInitialisers(Machine machine) {
        this.machine = machine;
    }

    /** For the innermost initialiser, as it uses a socket. Returns whether its statement is to be postponed. */
    public boolean postpone(String className) {
        if (Plans.canBePostponed(className)) {
            interrupted.add(className);
            return true;
        }
        machine.initialisers().stream().filter(Plans::isProjects).limit(1).forEach(refused::add);
        return false;
    }

    public Stream<String> escapes() {
        return Stream.concat(refused.stream(), interrupted.stream().filter(name -> !Postponed.hasRecovered(name)))
                .distinct()
                .map(name -> "the static initialiser of " + name
                        + ", which has had no network, and which no run can repeat. Connect at first use instead");
    }
}

package weft.sim.statics;

import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import weft.sim.machine.Machine;
import weft.sim.plans.Plans;

/** The project's static initialisers that have wanted the network in one run. One that goes on without it may keep a fallback for good. */
public final class SocketsOfInitialisers {
    /** Only one run loads a class, but the script's later runs have its fallback too. */
    private static final ClassValue<Set<String>> FALLEN_BACK = new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> script) {
            return new ConcurrentSkipListSet<>();
        }
    };

    private final Machine machine;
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
        machine.initialisers().stream().filter(Plans::isProjects).limit(1).forEach(fallenBack()::add);
        return false;
    }

    public Stream<String> escapes() {
        interrupted.stream().filter(name -> !Postponed.hasRecovered(name)).forEach(fallenBack()::add);
        return fallenBack().stream()
                .map(name -> "the static initialiser of " + name
                        + ", which has had no network, and which no run can repeat. Connect at first use instead");
    }

    private Set<String> fallenBack() {
        return FALLEN_BACK.get(machine.owner().test().getClass());
    }
}

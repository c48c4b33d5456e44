package weft.examples.tubes;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** The tubes by name, and the one counter that stamps their changes. */
final class Tubes {
    private static final int MOST_REMEMBERED = 10_000;

    /** About what an empty tube takes, in bytes. */
    private static final int SIZE = 1024;

    private final SequencedMap<String, Tube> byName = new LinkedHashMap<>();

    /** A tube goes with its last job. A client that is between two waits must still hear of that. */
    private final SequencedMap<String, Long> lastStamps = new LinkedHashMap<>();

    private final Budget budget;
    private final Alarms alarms;
    private boolean forgotSome;
    private long version;

    Tubes(Budget budget, Alarms alarms) {
        this.budget = budget;
        this.alarms = alarms;
        byName.put("default", new Tube("default", 0));
        hold(standard());
    }

    Collection<Tube> all() {
        return byName.values();
    }

    @Nullable
    Tube find(String name) {
        return byName.get(name);
    }

    Tube standard() {
        return byName.firstEntry().getValue();
    }

    /** Makes the tube if need be. It stays until {@link #drop}. */
    Tube hold(String name) throws Refusal {
        Tube tube = byName.get(name);
        if (tube == null) {
            budget.take(SIZE);
            Long stamp = lastStamps.remove(name);
            tube = new Tube(name, stamp != null ? stamp : forgotSome ? ++version : 0);
            byName.put(name, tube);
        }
        return hold(tube);
    }

    Tube hold(Tube tube) {
        tube.references++;
        return tube;
    }

    void drop(Tube tube) {
        if (--tube.references == 0) {
            byName.remove(tube.name);
            budget.giveBack(SIZE);
            alarms.cancel(tube.pauseEnd);
            if (tube.version > 0) {
                lastStamps.put(tube.name, tube.version);
            }
            if (lastStamps.size() > MOST_REMEMBERED) {
                lastStamps.pollFirstEntry();
                forgotSome = true;
            }
        }
    }

    void stamp(Tube tube) {
        tube.version = ++version;
        if (!tube.observers.isEmpty()) {
            tube.observers.forEach(observer -> observer.news.signal());
        }
    }

    /** A version from the future is from before a restart, and counts as 0. */
    long known(long claimed) {
        return Long.compareUnsigned(claimed, version) > 0 ? 0 : claimed;
    }

    /** The smallest stamp comes first, so that a busy tube starves no other. */
    static Optional<Tube> firstChanged(Collection<Tube> tubes, long since) {
        return tubes.stream().filter(tube -> tube.version > since).min(Comparator.comparingLong(tube -> tube.version));
    }
}

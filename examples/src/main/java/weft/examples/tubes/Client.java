package weft.examples.tubes;

import java.util.LinkedHashSet;
import java.util.NavigableSet;
import java.util.SequencedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import weft.sync.Condition;

/** What the server knows of one connection. */
final class Client {
    final SequencedSet<Tube> watched = new LinkedHashSet<>();
    final NavigableSet<Job> reserved = new TreeSet<>(Job.BY_ALARM);

    /** Signalled when what it waits for may have come. */
    final Condition news = new Condition();

    Tube used;
    boolean producer;
    boolean worker;
    boolean reserving;

    /** The job that ended its wait. */
    @Nullable
    Job handed;

    Client(Tube used) {
        this.used = used;
    }

    /** The most urgent job of the tubes that it watches. */
    @Nullable
    Job nextJob() {
        Job best = null;
        for (Tube tube : watched) {
            Job job = tube.next();
            best = job != null && (best == null || Job.BY_PRIORITY.compare(job, best) < 0) ? job : best;
        }
        return best;
    }

    /** When the last second of one of its jobs begins. */
    long deadlineSoonAt() {
        return reserved.isEmpty() ? Long.MAX_VALUE : reserved.first().alarm().due() - Alarms.SECOND;
    }

    void setReserving(boolean waits) {
        reserving = waits;
        for (Tube tube : watched) {
            if (waits) {
                tube.reserving.add(this);
            } else {
                tube.reserving.remove(this);
            }
        }
    }
}

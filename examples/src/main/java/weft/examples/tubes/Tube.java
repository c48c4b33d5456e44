package weft.examples.tubes;

import java.util.LinkedHashSet;
import java.util.NavigableSet;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A queue of jobs. It exists while it has a job, or a client uses, watches or waits on it. */
final class Tube {
    final String name;
    final NavigableSet<Job> ready = new TreeSet<>(Job.BY_PRIORITY);
    final NavigableSet<Job> delayed = new TreeSet<>(Job.BY_ALARM);
    final SequencedSet<Job> buried = new LinkedHashSet<>();

    /** Those that wait for a job, first come, first served. */
    final SequencedSet<Client> reserving = new LinkedHashSet<>();

    /** Those that wait for a change. */
    final Set<Client> observers = new LinkedHashSet<>();

    /** The stamp of its last change. */
    long version;

    int references;
    int urgent;
    int reserved;
    int using;
    int watching;
    long totalJobs;
    long deletes;
    long pauses;
    long pauseSeconds;
    Alarms.@Nullable Alarm pauseEnd;

    Tube(String name, long version) {
        this.name = name;
        this.version = version;
    }

    /** The job that a reserve would get. */
    @Nullable
    Job next() {
        return pauseEnd != null || ready.isEmpty() ? null : ready.first();
    }
}

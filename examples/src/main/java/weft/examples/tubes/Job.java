package weft.examples.tubes;

import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A job. Only the {@link Broker} changes it. */
final class Job {
    static final Comparator<Job> BY_PRIORITY = (one, other) -> one.priority != other.priority
            ? Long.compare(one.priority, other.priority)
            : Long.compare(one.id, other.id);
    static final Comparator<Job> BY_ALARM = Comparator.comparing(Job::alarm);

    enum State {
        READY,
        DELAYED,
        RESERVED,
        BURIED
    }

    final long id;
    final Tube tube;
    final byte[] body;
    final long timeToRun;
    final long created = Alarms.now();
    State state = State.READY;
    long priority;
    long delay;

    /** While it is delayed or reserved. */
    Alarms.@Nullable Alarm alarm;

    @Nullable
    Client holder;

    int reserves;
    int timeouts;
    int releases;
    int buries;
    int kicks;

    Job(long id, Tube tube, byte[] body, long timeToRun) {
        this.id = id;
        this.tube = tube;
        this.body = body;
        this.timeToRun = Math.max(1, timeToRun);
    }

    Alarms.Alarm alarm() {
        return Objects.requireNonNull(alarm);
    }

    boolean isUrgent() {
        return priority < 1024;
    }
}

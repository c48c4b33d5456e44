package weft.examples.tubes;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Moves jobs from state to state. No method switches, so each is atomic. */
final class Broker {
    /** About what a job takes beside its body, in bytes. */
    private static final int JOB_SIZE = 256;

    private final Budget budget = new Budget();
    private final Map<Long, Job> jobs = new HashMap<>();
    private long lastId;

    final Alarms alarms = new Alarms();
    final Tubes tubes = new Tubes(budget, alarms);
    final Set<Client> clients = new HashSet<>();
    final Map<Verb, Long> commands = new EnumMap<>(Verb.class);
    long totalConnections;
    long totalJobs;
    long timeouts;

    Client connect() {
        Client client = new Client(tubes.hold(tubes.standard()));
        client.used.using++;
        client.watched.add(tubes.hold(client.used));
        client.used.watching++;
        clients.add(client);
        totalConnections++;
        return client;
    }

    void disconnect(Client client) {
        clients.remove(client);
        client.setReserving(false);
        List.copyOf(client.reserved).stream().sorted(Job.BY_PRIORITY).forEach(job -> {
            takeOut(job);
            enqueue(job, 0);
        });
        client.used.using--;
        tubes.drop(client.used);
        List.copyOf(client.watched).forEach(tube -> ignore(client, tube));
    }

    void use(Client client, String name) throws Refusal {
        Tube tube = tubes.hold(name);
        client.used.using--;
        tubes.drop(client.used);
        client.used = tube;
        tube.using++;
    }

    void watch(Client client, String name) throws Refusal {
        Tube tube = tubes.hold(name);
        if (client.watched.add(tube)) {
            tube.watching++;
        } else {
            tubes.drop(tube);
        }
    }

    void ignore(Client client, Tube tube) {
        client.watched.remove(tube);
        tube.watching--;
        tubes.drop(tube);
    }

    long nextId() {
        return ++lastId;
    }

    @Nullable
    Job find(long id) {
        return jobs.get(id);
    }

    void put(Job job, long priority, long delay) throws Refusal {
        budget.take(JOB_SIZE + (long) job.body.length);
        jobs.put(job.id, job);
        tubes.hold(job.tube).totalJobs++;
        totalJobs++;
        job.priority = priority;
        job.delay = delay;
        enqueue(job, delay);
    }

    Job reserve(Job job, Client client) {
        takeOut(job);
        job.reserves++;
        job.holder = client;
        job.tube.reserved++;
        startTimeToRun(job, client);
        enter(job, Job.State.RESERVED);
        return job;
    }

    void touch(Job job, Client holder) {
        holder.reserved.remove(job);
        alarms.cancel(job.alarm);
        startTimeToRun(job, holder);
    }

    void release(Job job, long priority, long delay) {
        takeOut(job);
        job.releases++;
        job.priority = priority;
        job.delay = delay;
        enqueue(job, delay);
    }

    void bury(Job job, long priority) {
        takeOut(job);
        job.buries++;
        job.priority = priority;
        job.tube.buried.add(job);
        enter(job, Job.State.BURIED);
    }

    void kick(Job job) {
        takeOut(job);
        job.kicks++;
        enqueue(job, 0);
    }

    /** Kicks buried jobs if there are any, and otherwise delayed ones. */
    int kick(Tube tube, long most) {
        List<Job> kicked = (tube.buried.isEmpty() ? tube.delayed : tube.buried)
                .stream().limit(most).toList();
        kicked.forEach(this::kick);
        return kicked.size();
    }

    void delete(Job job) {
        takeOut(job);
        jobs.remove(job.id);
        budget.giveBack(JOB_SIZE + (long) job.body.length);
        job.tube.deletes++;
        tubes.stamp(job.tube);
        tubes.drop(job.tube);
    }

    void pause(Tube tube, long seconds) {
        alarms.cancel(tube.pauseEnd);
        tube.pauses++;
        tube.pauseSeconds = seconds;
        tube.pauseEnd = seconds == 0
                ? null
                : alarms.set(seconds, () -> {
                    tube.pauseEnd = null;
                    tube.pauseSeconds = 0;
                    changed(tube);
                });
        changed(tube);
    }

    private void startTimeToRun(Job job, Client holder) {
        job.alarm = alarms.set(job.timeToRun, () -> {
            takeOut(job);
            job.timeouts++;
            timeouts++;
            enqueue(job, 0);
        });
        holder.reserved.add(job);
    }

    private void enqueue(Job job, long delay) {
        if (delay > 0) {
            job.alarm = alarms.set(delay, () -> {
                takeOut(job);
                enqueue(job, 0);
            });
            job.tube.delayed.add(job);
            enter(job, Job.State.DELAYED);
        } else {
            job.tube.ready.add(job);
            job.tube.urgent += job.isUrgent() ? 1 : 0;
            job.state = Job.State.READY;
            changed(job.tube);
        }
    }

    private void enter(Job job, Job.State state) {
        job.state = state;
        tubes.stamp(job.tube);
    }

    /** Stamps the tube, and hands its jobs to those who wait. */
    private void changed(Tube tube) {
        tubes.stamp(tube);
        for (Job job = tube.next(); job != null && !tube.reserving.isEmpty(); job = tube.next()) {
            Client client = tube.reserving.getFirst();
            client.setReserving(false);
            client.handed = reserve(job, client);
            client.news.signal();
        }
    }

    /** Undoes the job's state. */
    private void takeOut(Job job) {
        Tube tube = job.tube;
        switch (job.state) {
            case READY -> {
                tube.ready.remove(job);
                tube.urgent -= job.isUrgent() ? 1 : 0;
            }
            case DELAYED -> tube.delayed.remove(job);
            case BURIED -> tube.buried.remove(job);
            case RESERVED -> {
                Objects.requireNonNull(job.holder).reserved.remove(job);
                tube.reserved--;
            }
        }
        alarms.cancel(job.alarm);
        job.alarm = null;
        job.holder = null;
    }
}

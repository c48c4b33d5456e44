package weft.examples.tubes;

import java.time.Duration;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weft.Weft;

/** beanstalkd's flat YAML, with its keys in its order. */
final class Stats {
    private static final List<Verb> COUNTED = List.of(
            Verb.PUT,
            Verb.PEEK,
            Verb.PEEK_READY,
            Verb.PEEK_DELAYED,
            Verb.PEEK_BURIED,
            Verb.RESERVE,
            Verb.RESERVE_WITH_TIMEOUT,
            Verb.DELETE,
            Verb.RELEASE,
            Verb.USE,
            Verb.WATCH,
            Verb.IGNORE,
            Verb.BURY,
            Verb.KICK,
            Verb.TOUCH,
            Verb.STATS,
            Verb.STATS_JOB,
            Verb.STATS_TUBE,
            Verb.LIST_TUBES,
            Verb.LIST_TUBE_USED,
            Verb.LIST_TUBES_WATCHED,
            Verb.PAUSE_TUBE);
    private static final String INSTANCE =
            HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());

    private final StringBuilder yaml = new StringBuilder("---\n");

    private Stats() {}

    static String names(Collection<Tube> tubes) {
        return tubes.stream().map(tube -> "- " + tube.name + "\n").collect(Collectors.joining("", "---\n", ""));
    }

    static Stats of(Job job) {
        return new Stats()
                .add("id", job.id)
                .add("tube", job.tube.name)
                .add("state", job.state.name().toLowerCase(Locale.ROOT))
                .add("pri", job.priority)
                .add("age", (Alarms.now() - job.created) / Alarms.SECOND)
                .add("delay", job.delay)
                .add("ttr", job.timeToRun)
                .add("time-left", job.alarm == null ? 0 : job.alarm.secondsLeft())
                .add("file", 0)
                .add("reserves", job.reserves)
                .add("timeouts", job.timeouts)
                .add("releases", job.releases)
                .add("buries", job.buries)
                .add("kicks", job.kicks);
    }

    static Stats of(Tube tube) {
        return new Stats()
                .add("name", tube.name)
                .addJobs(List.of(tube))
                .add("total-jobs", tube.totalJobs)
                .add("current-using", tube.using)
                .add("current-watching", tube.watching)
                .add("current-waiting", tube.reserving.size())
                .add("cmd-delete", tube.deletes)
                .add("cmd-pause-tube", tube.pauses)
                .add("pause", tube.pauseSeconds)
                .add("pause-time-left", tube.pauseEnd == null ? 0 : tube.pauseEnd.secondsLeft());
    }

    /** The JVM does not split its CPU time, so all counts as the user's. */
    static Stats of(Broker broker) {
        Stats stats = new Stats().addJobs(broker.tubes.all());
        COUNTED.forEach(verb -> stats.add("cmd-" + verb.word, broker.commands.getOrDefault(verb, 0L)));
        double cpuSeconds = ProcessHandle.current()
                        .info()
                        .totalCpuDuration()
                        .orElse(Duration.ZERO)
                        .toNanos()
                / 1e9;
        stats.add("job-timeouts", broker.timeouts)
                .add("total-jobs", broker.totalJobs)
                .add("max-job-size", Request.LARGEST_JOB)
                .add("current-tubes", broker.tubes.all().size())
                .add("current-connections", broker.clients.size())
                .add(
                        "current-producers",
                        broker.clients.stream()
                                .filter(client -> client.producer)
                                .count())
                .add(
                        "current-workers",
                        broker.clients.stream().filter(client -> client.worker).count())
                .add(
                        "current-waiting",
                        broker.clients.stream()
                                .filter(client -> client.reserving)
                                .count())
                .add("total-connections", broker.totalConnections)
                .add("pid", ProcessHandle.current().pid())
                .add("version", "\"1.12\"")
                .add("rusage-utime", String.format(Locale.ROOT, "%.6f", cpuSeconds))
                .add("rusage-stime", "0.000000")
                .add("uptime", Weft.elapsed().toSeconds());
        Stream.of("oldest-index", "current-index", "records-migrated", "records-written", "max-size")
                .forEach(name -> stats.add("binlog-" + name, 0));
        return stats.add("draining", false)
                .add("id", INSTANCE)
                .add("hostname", "weft")
                .add("os", System.getProperty("os.name"))
                .add("platform", System.getProperty("os.arch"));
    }

    Stats add(String key, Object value) {
        yaml.append(key).append(": ").append(value).append('\n');
        return this;
    }

    private Stats addJobs(Collection<Tube> tubes) {
        return add("current-jobs-urgent", sum(tubes, tube -> tube.urgent))
                .add("current-jobs-ready", sum(tubes, tube -> tube.ready.size()))
                .add("current-jobs-reserved", sum(tubes, tube -> tube.reserved))
                .add("current-jobs-delayed", sum(tubes, tube -> tube.delayed.size()))
                .add("current-jobs-buried", sum(tubes, tube -> tube.buried.size()));
    }

    private static long sum(Collection<Tube> tubes, ToLongFunction<Tube> count) {
        return tubes.stream().mapToLong(count).sum();
    }

    @Override
    public String toString() {
        return yaml.toString();
    }
}

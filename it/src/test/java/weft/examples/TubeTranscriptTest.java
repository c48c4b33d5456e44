package weft.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import weft.it.Program;

/**
 * The same transcripts hold for beanstalkd and for tube-server. A line is a client's letter, what it sends, and after
 * {@code =>} the reply. After {@code ~>} come lines of the reply, and after {@code ..>} one that it will come to have.
 */
@ParameterizedClass
@EnumSource(JobServers.Kind.class)
class TubeTranscriptTest {
    @Parameter
    JobServers.Kind kind;

    @Test
    void jobsComeByPriorityAndThenInOrder() throws Exception {
        play("""
        a put 5 0 60 3|one|put 1 0 60 3|two|put 5 0 60 0| => INSERTED 1
        a => INSERTED 2
        a => INSERTED 3
        b peek-ready => FOUND 2 3|two
        b reserve => RESERVED 2 3|two
        a delete 2 => NOT_FOUND
        a touch 2 => NOT_FOUND
        a reserve-job 2 => NOT_FOUND
        b touch 2 => TOUCHED
        b release 2 2000 0 => RELEASED
        b stats-tube default ~> current-jobs-urgent: 2, current-jobs-ready: 3, current-using: 2
        b reserve-with-timeout 0 => RESERVED 1 3|one
        b delete 1 => DELETED
        b reserve => RESERVED 3 0|
        a stats ~> cmd-put: 3, total-jobs: 3, current-producers: 1, current-workers: 1, max-job-size: 65535
        """);
    }

    @Test
    void kickTakesBuriedJobsBeforeDelayedOnes() throws Exception {
        play("""
        a put 0 100 60 1|x => INSERTED 1
        a put 0 0 60 1|y => INSERTED 2
        a reserve-job 2 => RESERVED 2 1|y
        a bury 2 7 => BURIED
        a peek-buried => FOUND 2 1|y
        a peek-delayed => FOUND 1 1|x
        a kick 10 => KICKED 1
        a kick-job 2 => NOT_FOUND
        a kick-job 1 => KICKED
        a stats-job 2 ~> state: ready, pri: 7, reserves: 1, buries: 1, kicks: 1
        a peek 3 => NOT_FOUND
        """);
    }

    @Test
    void tubesExistWhileTheyAreUsed() throws Exception {
        play("""
        a use mail => USING mail
        a list-tube-used => USING mail
        b ignore default => NOT_IGNORED
        b watch mail => WATCHING 2
        b ignore default => WATCHING 1
        b list-tubes-watched ~> - mail
        b reserve
        a stats-tube mail ..> current-waiting: 1
        a put 0 0 60 1|x => INSERTED 1
        b => RESERVED 1 1|x
        b quit => EOF
        a stats-job 1 ..> state: ready
        a delete 1 => DELETED
        a use default => USING default
        a list-tubes ..> - default
        a stats-tube mail => NOT_FOUND
        """);
    }

    /** beanstalkd now and then loses the timer of a job's time to run, until its holder speaks. So the holder asks. */
    @Test
    void delaysPausesAndTimesToRunPass() throws Exception {
        play("""
        a put 0 1 2 1|x => INSERTED 1
        a reserve => RESERVED 1 1|x
        a reserve => DEADLINE_SOON
        b reserve
        a stats-job 1 ..> timeouts: 1
        b => RESERVED 1 1|x
        a delete 1 => NOT_FOUND
        a stats-job 1 ~> timeouts: 1, reserves: 2
        a pause-tube default 1000 => PAUSED
        b release 1 0 0 => RELEASED
        b reserve-with-timeout 1 => TIMED_OUT
        a pause-tube default 1 => PAUSED
        b reserve => RESERVED 1 1|x
        """);
    }

    @Test
    void badInputGetsAnErrorAndTheConnectionGoesOn() throws Exception {
        play("""
        a nonsense => UNKNOWN_COMMAND
        a put 1 2 3 => BAD_FORMAT
        a put 4294967296 0 1 1 => BAD_FORMAT
        a put -1 0 1 1 => BAD_FORMAT
        a delete 18446744073709551615 => NOT_FOUND
        a delete 18446744073709551616 => BAD_FORMAT
        a use -x => BAD_FORMAT
        a use %1$s => USING %1$s
        a use %1$sx => BAD_FORMAT
        a %2$s => BAD_FORMAT
        a put 0 0 1 1|x.. => EXPECTED_CRLF
        a => UNKNOWN_COMMAND
        a put 0 0 1 65536|%2$sx => JOB_TOO_BIG
        a put 0 0 1 65535|%2$s => INSERTED 2
        """.formatted("t".repeat(200), "j".repeat(65_535)));
    }

    @Test
    void beaneaterWorksUnchanged() throws Exception {
        assumeTrue(Files.exists(Path.of("/usr/share/doc/ruby-beaneater")), "On Debian: apt-get install ruby-beaneater");
        String script = """
        require 'beaneater'
        client = Beaneater.new('127.0.0.1:' + ARGV[0])
        tube = client.tubes['mail']
        3.times { |n| tube.put("letter #{n}", pri: 10 - n) }
        client.tubes.watch!('mail')
        first = client.tubes.reserve(1)
        first.bury
        puts first.body, first.stats.state, tube.kick(5)[:id], tube.stats.current_jobs_ready
        client.jobs.register('mail') { |job| puts job.body; raise Beaneater::AbortProcessingError if job.id == '1' }
        client.jobs.process!
        puts client.stats.total_jobs, client.tubes.all.map(&:name).join(' ')
        """;
        try (JobServers server = new JobServers(kind)) {
            server.connect();
            assertThat(Program.run(List.of("ruby", "-e", script, "" + server.port), new byte[0])
                            .lines())
                    .containsExactly(
                            "letter 2", "buried", "1", "3", "letter 2", "letter 1", "letter 0", "3", "default mail");
        }
    }

    private void play(String transcript) throws Exception {
        Pattern step = Pattern.compile("(\\w)(?: (?![=~]>)(.*?))??(?: (=>|~>|\\.\\.>) (.*))?$");
        try (JobServers server = new JobServers(kind)) {
            Map<String, JobServers.Talk> clients = new HashMap<>();
            for (String line : transcript.lines().toList()) {
                MatchResult parts = step.matcher(line).results().findFirst().orElseThrow();
                if (!clients.containsKey(parts.group(1))) {
                    clients.put(parts.group(1), server.connect());
                }
                JobServers.Talk client = clients.get(parts.group(1));
                if ("..>".equals(parts.group(3))) {
                    client.askUntil(parts.group(2), parts.group(4));
                    continue;
                }
                if (parts.group(2) != null) {
                    client.send(parts.group(2));
                }
                if ("=>".equals(parts.group(3))) {
                    assertThat(client.receive()).as(line).isEqualTo(parts.group(4));
                } else if ("~>".equals(parts.group(3))) {
                    assertThat(client.receive().lines())
                            .as(line)
                            .contains(parts.group(4).split(", "));
                }
            }
        }
    }
}

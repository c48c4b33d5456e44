package weft.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.net.Socket;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seeded commands, a third of them spoilt, get the same bytes from tube-server as from beanstalkd. */
class TubeFuzzTest {
    private static final List<String> SHAPES = List.of(
            "peek I",
            "peek-ready",
            "peek-delayed",
            "peek-buried",
            "reserve-job I",
            "delete I",
            "release I P D",
            "bury I P",
            "kick 2",
            "kick-job I",
            "touch I",
            "stats-job I",
            "stats-tube T",
            "use T",
            "watch T",
            "ignore T",
            "list-tube-used",
            "pause-tube T D");
    private static final String ODD = " -+x0_\t\0\n\u00FF";

    private final Random random = new Random(1);
    private int puts;

    @Test
    void repliesAreTheSame() throws Exception {
        List<String> commands = Stream.generate(this::command).limit(10_000).toList();
        try (JobServers theirs = new JobServers(JobServers.Kind.BEANSTALKD);
                JobServers ours = new JobServers(JobServers.Kind.WEFT)) {
            JobServers.Talk reference = theirs.connect();
            JobServers.Talk subject = ours.connect();
            for (String command : commands) {
                assertThat(timeless(subject.ask(command))).as(command).isEqualTo(timeless(reference.ask(command)));
            }
            assertThat(subject.ask("stats").replaceAll("OK \\d+|: .*", ""))
                    .isEqualTo(reference.ask("stats").replaceAll("OK \\d+|: .*", ""));
        }
    }

    @Test
    void noiseEndsNoServer() throws Exception {
        try (JobServers server = new JobServers(JobServers.Kind.WEFT)) {
            for (int i = 0; i < 200; i++) {
                try (Socket socket = server.connect()
                        .send(spoil(spoil(pick(List.of(
                                        "put 1 0 1 2|ab",
                                        "wait-tube-stats 0 a b",
                                        "wait-tube-stats-with-timeout 1 0",
                                        "reserve-with-timeout 1"))))
                                + "|" + new BigInteger(random.nextInt(200_000), random).toString(36))
                        .socket()) {
                    socket.shutdownOutput();
                    assertThat(new String(socket.getInputStream().readAllBytes(), ISO_8859_1))
                            .endsWith("\r\n");
                }
            }
            assertThat(server.connect().ask("stats"))
                    .contains("current-connections: 1\n", "current-tubes: 1\n", "current-jobs-reserved: 0\n");
        }
    }

    /** Those that could wait, or leave the two streams out of step, are not spoilt. */
    private String command() {
        int choice = random.nextInt(10);
        String shape = choice == 0
                ? "put P D 5000 2|" + (10 + puts++ % 90)
                : choice == 1 ? "reserve-with-timeout 0" : pick(SHAPES);
        String line = shape.replace("I", "" + Math.max(0, puts + 1 - random.nextInt(10)))
                .replace("P", pick(List.of("0", "1023", "1024", "4294967295")))
                .replace("D", pick(List.of("0", "0", "5000")))
                .replace("T", pick(List.of("default", "a", "b(+/;.$_)")));
        return choice > 1 && random.nextInt(3) == 0 ? spoil(line) : line;
    }

    private String spoil(String line) {
        int at = random.nextInt(line.length() + 1);
        String odd = random.nextBoolean() ? "" : String.valueOf(ODD.charAt(random.nextInt(ODD.length())));
        return line.substring(0, at) + odd + line.substring(Math.min(line.length(), at + random.nextInt(2)));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String timeless(String reply) {
        return reply.replaceAll("OK \\d+|(age|time-left): \\d+", "");
    }
}

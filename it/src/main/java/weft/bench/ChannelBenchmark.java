package weft.bench;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import weft.bench.Contest.Score;

@Command(name = "channels", description = "Rendezvous ping-pong, and SAX as a loop, beside the JDK's queues.")
final class ChannelBenchmark implements Callable<Integer> {
    @Mixin
    Contest contest = new Contest(5, 9, "--add-opens=java.base/java.lang=ALL-UNNAMED");

    @Override
    public Integer call() throws Exception {
        compare("Thousands of round trips a second", PingPongContestant.class, PingPongContestant.values());
        compare("Thousands of XML events a second", XmlContestant.class, XmlContestant.values());
        return 0;
    }

    private void compare(String title, Class<?> program, Enum<?>[] contestants) throws Exception {
        List<Score> scores = contest.run(title, program, List.of(contestants));
        scores.stream().skip(1).forEach(peer -> Contest.printRatio(scores.getFirst(), peer));
    }
}

package weft.bench;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "channels", description = "Rendezvous ping-pong, and SAX as a loop, beside the JDK's queues.")
final class ChannelBenchmark implements Callable<Integer> {
    @Mixin
    Contest contest = new Contest(5, 9, "--add-opens=java.base/java.lang=ALL-UNNAMED");

    @Override
    public Integer call() throws Exception {
        contest.compare(
                "Thousands of round trips a second", PingPongContestant.class, List.of(PingPongContestant.values()));
        contest.compare("Thousands of XML events a second", XmlContestant.class, List.of(XmlContestant.values()));
        return 0;
    }
}

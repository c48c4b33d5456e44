package weft.bench;

import static weft.bench.SocketContestant.STOCK_PLATFORM;
import static weft.bench.SocketContestant.STOCK_VIRTUAL;
import static weft.bench.SocketContestant.WEFT_PLATFORM;
import static weft.bench.SocketContestant.WEFT_TASKLETS;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import weft.bench.Contest.Score;

@Command(name = "sockets", description = "Cooperative sockets beside the JDK's: round trips, and bulk transfer.")
final class SocketBenchmark implements Callable<Integer> {
    /** Beside 128 busy threads on one core, a background compiler would need minutes to finish warming up. */
    @Mixin
    Contest contest = new Contest(12, 7, "-Xbatch");

    @Override
    public Integer call() throws Exception {
        compare("Round trips a second, 1 connection", "echo", 1);
        compare("Round trips a second, 64 connections", "echo", 64);
        compare("MiB a second, 1 connection", "bulk", 1);
        return 0;
    }

    private void compare(String title, String work, int connections) throws IOException, InterruptedException {
        List<Score> scores = contest.run(
                title,
                SocketContestant.class,
                List.of(WEFT_TASKLETS, STOCK_VIRTUAL, WEFT_PLATFORM, STOCK_PLATFORM),
                work,
                String.valueOf(connections));
        Contest.printRatio(scores.get(0), scores.get(1));
        Contest.printRatio(scores.get(2), scores.get(3));
    }
}

package weft.bench;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import weft.bench.Contest.Score;

@Command(name = "fetch", description = "Fetcher beside the JVM's blocking HTTP clients, against nginx.")
final class FetchBenchmark implements Callable<Integer> {
    @Mixin
    Contest contest = new Contest(20, 15);

    @Override
    public Integer call() throws Exception {
        try (Nginx nginx = new Nginx(FetchContestant.BODY)) {
            List<Score> scores = contest.run(
                    "Requests a second", FetchContestant.class, List.of(FetchContestant.values()), nginx.url());
            scores.stream().skip(1).forEach(peer -> Contest.printRatio(scores.getFirst(), peer));
        }
        return 0;
    }
}

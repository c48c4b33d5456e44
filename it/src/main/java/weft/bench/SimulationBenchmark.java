package weft.bench;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "simulation", description = "Simulated requests, and whole short simulations, a second.")
final class SimulationBenchmark implements Callable<Integer> {
    @Mixin
    private final Contest contest = new Contest(32, 5);

    @Override
    public Integer call() throws Exception {
        contest.run("A second", SimulationContestant.class, List.of(SimulationContestant.values()));
        return 0;
    }
}

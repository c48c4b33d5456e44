package weft.bench;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "flow", description = "The flow scheduler beside the obvious one, and Flow beside CompletableFuture.")
final class FlowBenchmark implements Callable<Integer> {
    @Mixin
    Contest contest = new Contest(2, 5);

    @Override
    public Integer call() throws Exception {
        for (String shape : List.of("5x2", "10x5", "50x20")) {
            contest.compare(
                    "Steps scheduled a second, " + shape,
                    SchedulerContestant.class,
                    List.of(SchedulerContestant.values()),
                    shape);
            contest.compare(
                    "Steps run a second, " + shape,
                    PipelineContestant.class,
                    List.of(PipelineContestant.values()),
                    shape);
        }
        return 0;
    }
}

package weft.flow.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import weft.flow.graph.Graph.Edge;

class SchedulerTest {
    private final Graph graph = new Graph();
    private Scheduler scheduler;

    private int step(String name, int... required) {
        return graph.add(name, IntStream.of(required).mapToObj(Edge::required).toArray(Edge[]::new));
    }

    private int start() {
        scheduler = scheduler == null ? new Scheduler(graph) : scheduler;
        return scheduler.start();
    }

    private List<Long> ready() {
        return LongStream.generate(scheduler::nextReady)
                .takeWhile(job -> job != Scheduler.NONE)
                .boxed()
                .toList();
    }

    private String nameOf(long job) {
        return graph.name(Scheduler.stepOf(job));
    }

    /** Runs all that is ready, round by round. A step named "split" has 3 elements. */
    private List<List<String>> rounds(String... silent) {
        List<List<String>> rounds = new ArrayList<>();
        for (List<Long> jobs = ready(); !jobs.isEmpty(); jobs = ready()) {
            rounds.add(jobs.stream().map(this::nameOf).toList());
            for (long job : jobs) {
                if (nameOf(job).equals("split")) {
                    scheduler.expand(job, 3);
                } else {
                    scheduler.done(job, !List.of(silent).contains(nameOf(job)));
                }
            }
        }
        return rounds;
    }

    private int diamond() {
        int a = step("a", Graph.INPUT);
        return step("d", step("b", a), step("c", a));
    }

    @Test
    void diamondRunsInThreeRounds() {
        diamond();
        int epoch = start();
        assertThat(rounds()).hasToString("[[a], [b, c], [d]]");
        assertThat(scheduler.nextEnded()).isEqualTo(epoch);
    }

    @Test
    void silentArmSkipsTheJoinAndTheEpochStillEnds() {
        diamond();
        int epoch = start();
        assertThat(rounds("b")).hasToString("[[a], [b, c]]");
        assertThat(List.of(scheduler.nextEnded(), scheduler.nextEnded())).containsExactly(epoch, Scheduler.NONE);
    }

    @Test
    void twoSilentArmsReleaseAnOptionalEdgeOnceAndNotEarly() {
        int d = diamond();
        int slow = step("z", step("y", step("x", step("w", Graph.INPUT))));
        graph.add("e", new Edge(d, true), Edge.required(slow));
        start();
        assertThat(rounds("b", "c")).hasToString("[[a, w], [b, c, x], [y], [z], [e]]");
    }

    @Test
    void mapOfThreeRunsItsJoinThreeTimesOnceTheSideInputHasCome() {
        int side = step("side", step("y", step("x", Graph.INPUT)));
        int element = graph.openMap(step("split", Graph.INPUT));
        step("join", step("own", element), side);
        graph.closeMap(element);
        start();
        assertThat(rounds()).hasToString("[[x, split], [y, own, own, own], [side], [join, join, join], [gather]]");
    }

    @Test
    void expiredEpochEndsWhenItsRunningStepIsDone() {
        diamond();
        int epoch = start();
        long running = scheduler.nextReady();
        scheduler.expire(epoch);
        assertThat(scheduler.nextEnded()).isEqualTo(Scheduler.NONE);
        scheduler.done(running, true);
        assertThat(ready()).isEmpty();
        assertThat(scheduler.nextEnded()).isEqualTo(epoch);
    }

    @Test
    void jobCannotBeDoneTwice() {
        diamond();
        start();
        long job = scheduler.nextReady();
        scheduler.done(job, true);
        assertThatThrownBy(() -> scheduler.done(job, true)).hasMessageContaining("'a' is not running");
    }

    @Test
    void skipRunsDownAnyLengthOfChain() {
        int last = step("first", Graph.INPUT);
        for (int i = 0; i < 100_000; i++) {
            last = step("next", last);
        }
        int epoch = start();
        assertThat(rounds("first")).hasSize(1);
        assertThat(scheduler.nextEnded()).isEqualTo(epoch);
    }
}

package weft.cli.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class OrderedPoolTest {
    private final List<Integer> results = new ArrayList<>();

    @Test
    void laterJobsOvertakeASlowOneButTheirResultsDoNot() {
        CompletableFuture<Integer> lastHasRun = new CompletableFuture<>();
        try (OrderedPool<Integer> pool = new OrderedPool<>(2, 4, results::add)) {
            pool.submit(1, lastHasRun::join);
            pool.submit(1, () -> 2);
            pool.submit(1, () -> 3);
            pool.submit(1, () -> lastHasRun.complete(1) ? 4 : 0);
            pool.finish();
        }
        assertThat(results).containsExactly(1, 2, 3, 4);
    }

    @Test
    void jobsInHandStayWithinTheWeight() {
        try (OrderedPool<Integer> pool = new OrderedPool<>(8, 10, results::add)) {
            for (int submitted = 1; submitted <= 1000; submitted++) {
                pool.submit(3, () -> 0);
                assertThat(submitted - results.size()).isLessThanOrEqualTo(3);
            }
        }
    }

    @Test
    void jobOverTheLimitRunsAlone() {
        try (OrderedPool<Integer> pool = new OrderedPool<>(8, 10, results::add)) {
            pool.submit(1, () -> 0);
            pool.submit(1, () -> 1);
            pool.submit(11, results::size);
            assertThat(results).containsExactly(0, 1, 2);
        }
    }

    @Test
    void failureIsThrownAsItIsAfterTheEarlierResults() {
        OutOfMemoryError failure = new OutOfMemoryError();
        try (OrderedPool<Integer> pool = new OrderedPool<>(2, 10, results::add)) {
            assertThatThrownBy(() -> {
                        pool.submit(1, () -> 1);
                        pool.submit(1, () -> {
                            throw failure;
                        });
                        pool.submit(1, () -> 3);
                        pool.finish();
                    })
                    .isSameAs(failure);
        }
        assertThat(results).containsExactly(1);
    }
}

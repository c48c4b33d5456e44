package weft.http.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import weft.http.Weighed;

class BacklogTest {
    private record Item(int number, long weight) implements Serializable, Weighed {}

    @Test
    void itemsOfAnyWeightComeBackInOrder() throws Exception {
        Random random = new Random(1);
        try (Backlog<Item> backlog = new Backlog<>(50)) {
            Backlog<Item>.Queue queue = backlog.newQueue();
            ArrayDeque<Item> expected = new ArrayDeque<>();
            for (int i = 0; i < 20_000; i++) {
                if (expected.isEmpty() || random.nextInt(100) < (i < 10_000 ? 60 : 40)) {
                    expected.add(new Item(i, random.nextInt(20) == 0 ? 1 << 22 : 10));
                    queue.add(expected.getLast());
                } else {
                    assertThat(queue.remove()).isEqualTo(expected.remove());
                }
                assertThat(backlog.size()).isEqualTo(expected.size());
            }
        }
    }

    @Test
    void fileGrowsOnlyWithWhatItHoldsAtOnce() throws Exception {
        Random random = new Random(1);
        try (BlockFile file = new BlockFile()) {
            ArrayDeque<Map.Entry<BlockFile.Block, byte[]>> held = new ArrayDeque<>();
            for (int i = 0; i < 5000; i++) {
                byte[] bytes = new byte[random.nextInt(1000, 4000)];
                random.nextBytes(bytes);
                held.add(Map.entry(file.write(bytes), bytes));
                if (held.size() > 10) {
                    assertThat(file.take(held.element().getKey()))
                            .isEqualTo(held.remove().getValue());
                }
            }
            assertThat(file.size()).isLessThanOrEqualTo(11 * (1024 + 2048 + 4096));
        }
    }

    @Test
    void backlogGivesEveryItemBackInOrder() throws Exception {
        Random random = new Random(1);
        try (Backlog<Integer> backlog = new Backlog<>(50)) {
            List<Backlog<Integer>.Queue> queues =
                    Stream.generate(backlog::newQueue).limit(3).toList();
            List<ArrayDeque<Integer>> expected =
                    Stream.generate(ArrayDeque<Integer>::new).limit(3).toList();
            for (int step = 0; step < 5000 || backlog.size() > 0; step++) {
                int which = random.nextInt(3);
                if (step < 5000 && random.nextInt(3) > 0) {
                    queues.get(which).add(step);
                    expected.get(which).add(step);
                } else if (!queues.get(which).isEmpty()) {
                    assertThat(queues.get(which).remove())
                            .isEqualTo(expected.get(which).remove());
                }
            }
            assertThat(expected).allMatch(ArrayDeque::isEmpty);
        }
    }
}

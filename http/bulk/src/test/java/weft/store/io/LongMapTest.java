package weft.store.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LongMapTest {
    @Test
    void agreesWithAHashMapAsItOutgrowsTheHeap() {
        Random random = new Random(1);
        Map<Long, Long> model = new HashMap<>();
        LongMap map = new LongMap();
        for (long value = 1; value <= 200_000; value++) {
            long key = random.nextInt(300_000) * 0x9E3779B97F4A7C15L;
            assertThat(map.put(key, value)).isEqualTo(model.getOrDefault(key, 0L));
            model.put(key, value);
        }
        model.forEach((key, value) -> assertThat(map.get(key)).isEqualTo(value));
        assertThat(map.get(7)).isZero();
    }
}

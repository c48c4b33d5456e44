package weft.crawl.db;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import weft.crawl.db.LinkInserter.Sighting;
import weft.crawl.read.Link;
import weft.crawl.read.UrlKey;

class SightingsTest {
    private final Random random = new Random(1);

    private Sighting someSighting() {
        Link.Kind[] kinds = Link.Kind.values();
        return new Sighting(
                kinds[random.nextInt(kinds.length)],
                random.nextBoolean(),
                random.nextInt(Integer.MAX_VALUE),
                random.nextBoolean(),
                random.nextBoolean());
    }

    @Test
    void crowdedTableMayForgetButIsNeverWrong() {
        Sightings sightings = new Sightings(64);
        Map<UrlKey, Sighting> truth = new HashMap<>();
        int remembered = 0;
        for (int i = 0; i < 20_000; i++) {
            UrlKey key = new UrlKey(random.nextInt(4), random.nextInt(-16, 16));
            Sighting known = sightings.get(key);
            if (known != null) {
                assertThat(known).isEqualTo(truth.get(key));
                remembered++;
            }
            truth.put(key, someSighting());
            sightings.put(key, truth.get(key));
            assertThat(sightings.get(key)).isEqualTo(truth.get(key));
        }
        assertThat(remembered).isBetween(5000, 15_000);
    }

    @Test
    void clearedTableKnowsNothing() {
        Sightings sightings = new Sightings(4);
        UrlKey zero = new UrlKey(0, 0);
        sightings.put(zero, someSighting());
        sightings.clear();
        assertThat(sightings.get(zero)).isNull();
    }
}

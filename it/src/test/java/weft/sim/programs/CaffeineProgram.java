package weft.sim.programs;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import weft.sim.Simulation;

/** A cache that loads and refreshes on the common pool, and expires on the system's scheduler. */
final class CaffeineProgram implements Simulation.Script {
    private record Loaded(String answer, Instant at) {}

    @Override
    public void run(Simulation sim) throws Exception {
        Calls.addHttpHost(sim);
        HttpClient client = HttpClient.newHttpClient();
        AsyncLoadingCache<String, Loaded> cache = Caffeine.newBuilder()
                .refreshAfterWrite(ofSeconds(5))
                .expireAfterWrite(ofSeconds(20))
                .scheduler(Scheduler.systemScheduler())
                .buildAsync(key -> new Loaded(JdkHttpProgram.get(client, "http://api.test/" + key), sim.now()));
        Calls.underChaos(sim, question -> {
            Loaded popular = cache.get("popular").get();
            assertThat(Duration.between(popular.at(), sim.now())).isLessThan(ofSeconds(21));
            return cache.get(question).get().answer();
        });

        Loaded first = Calls.eventually(sim, () -> cache.get("refreshed").get());
        Thread.sleep(ofSeconds(6));
        assertThat(cache.get("refreshed").get().at())
                .as("served during the refresh")
                .isEqualTo(first.at());
        Thread.sleep(ofSeconds(2));
        assertThat(cache.get("refreshed").get().at()).isAfter(first.at());

        Thread.sleep(ofSeconds(40));
        assertThat(cache.synchronous().estimatedSize())
                .as("left in an idle cache")
                .isZero();
    }
}

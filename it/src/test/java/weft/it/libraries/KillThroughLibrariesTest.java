package weft.it.libraries;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.UncheckedExecutionException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.http.FetchException;
import weft.http.Fetcher;

class KillThroughLibrariesTest {
    @AutoClose
    final EchoSite site = new EchoSite();

    @AutoClose
    final Fetcher http = Fetcher.builder().proxy("").build();

    KillThroughLibrariesTest() throws IOException {}

    private String fetch(String word) throws FetchException {
        return http.get(site.url(word, Duration.ofSeconds(word.equals("slow") ? 30 : 0)))
                .text();
    }

    @Test
    void halfOpenBreakerHearsOfEveryTrialThatTimesOut() throws Exception {
        CircuitBreaker breaker = CircuitBreaker.ofDefaults("test");
        breaker.transitionToOpenState();
        breaker.transitionToHalfOpenState();
        Weft.run(() -> {
            for (int i = 0; i < breaker.getCircuitBreakerConfig().getPermittedNumberOfCallsInHalfOpenState(); i++) {
                assertThatThrownBy(() -> Weft.timeout(ofMillis(10), () -> breaker.executeCallable(() -> fetch("slow"))))
                        .isInstanceOf(TimeoutException.class);
            }
        });
        assertThat(breaker.getState()).isEqualTo(CircuitBreaker.State.OPEN);
    }

    @Test
    void loadersTimeOutIsAnOrdinaryExceptionToThoseWhoShareTheLoad() throws Exception {
        LoadingCache<String, String> cache = CacheBuilder.newBuilder().build(new CacheLoader<>() {
            @Override
            public String load(String word) throws FetchException {
                return fetch(word);
            }
        });
        Weft.run(() -> {
            Weft.spawn(() -> assertThatThrownBy(() -> Weft.timeout(ofMillis(100), () -> cache.get("slow")))
                    .isInstanceOf(TimeoutException.class));
            Weft.schedule();
            assertThatThrownBy(() -> cache.get("slow")).isInstanceOf(UncheckedExecutionException.class);
            assertThat(cache.get("quick")).isEqualTo("quick");
        });
    }
}

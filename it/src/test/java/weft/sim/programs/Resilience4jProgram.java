package weft.sim.programs;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import weft.sim.Simulation;

/** A retry around a breaker, a rate limiter and a time limiter. */
final class Resilience4jProgram implements Simulation.Script {
    @Override
    public void run(Simulation sim) throws Exception {
        Calls.addHttpHost(sim);
        HttpClient client = HttpClient.newHttpClient();
        Retry retry = Retry.ofDefaults("api");
        CircuitBreaker breaker = CircuitBreaker.ofDefaults("api");
        RateLimiter oneEachSecond = RateLimiter.of(
                "api",
                RateLimiterConfig.custom()
                        .limitForPeriod(1)
                        .limitRefreshPeriod(ofSeconds(1))
                        .build());
        TimeLimiter timeLimiter = TimeLimiter.ofDefaults();
        Calls.Call call = question -> {
            HttpRequest request = HttpRequest.newBuilder(URI.create("http://api.test/" + question))
                    .build();
            Callable<String> timed = () -> timeLimiter
                    .executeFutureSupplier(() -> client.sendAsync(request, BodyHandlers.ofString()))
                    .body();
            return retry.executeCallable(breaker.decorateCallable(RateLimiter.decorateCallable(oneEachSecond, timed)));
        };
        Calls.underChaos(sim, call);

        Instant burst = sim.now();
        for (int i = 0; i < 10; i++) {
            Calls.eventually(sim, () -> call.ask("burst"));
        }
        assertThat(Duration.between(burst, sim.now())).isGreaterThan(ofSeconds(8));

        sim.partition("api.test");
        while (breaker.getState() != CircuitBreaker.State.OPEN) {
            assertThatThrownBy(() -> call.ask("cut-off"))
                    .isInstanceOfAny(TimeoutException.class, CallNotPermittedException.class);
        }
        sim.heal("api.test");
        Instant healed = sim.now();
        assertThat(Calls.eventually(sim, () -> call.ask("healed"))).isEqualTo(Calls.answerTo("healed"));
        assertThat(Duration.between(healed, sim.now()))
                .as("the breaker's minute")
                .isBetween(ofSeconds(58), ofSeconds(70));
    }
}

package weft.http.micrometer;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import weft.ContextHook;
import weft.Weft;
import weft.http.Fetcher;
import weft.http.FetcherBuilder;
import weft.http.HostUsage;
import weft.http.internal.InternalSettings;
import weft.http.internal.Monitor;
import weft.http.steps.Interceptor;
import weft.sync.Held;

/**
 * Gives a fetcher gauges of its {@linkplain Fetcher#usage usage}, and an {@code http.client.requests} observation for each request.
 *
 * {@snippet :
 * Fetcher http = FetcherMicrometer.observe(Fetcher.builder(), meters, observations).build();
 * }
 */
@SuppressWarnings("exports") // Micrometer is optional, and whoever calls this has it.
public final class FetcherMicrometer {
    private FetcherMicrometer() {}

    /** Short for {@code observe(builder, "default", meters, observations)}. */
    public static FetcherBuilder observe(
            FetcherBuilder builder, MeterRegistry meters, ObservationRegistry observations) {
        return observe(builder, "default", meters, observations);
    }

    /**
     * Applies to each fetcher that the builder then builds. Until that is closed, tasklets also {@linkplain Weft#carryContext inherit} the
     * current observation.
     *
     * @param name the gauges' {@code fetcher} tag. If an open fetcher has it already, it gets a number
     * @return the builder
     */
    public static FetcherBuilder observe(
            FetcherBuilder builder, String name, MeterRegistry meters, ObservationRegistry observations) {
        Objects.requireNonNull(name);
        Objects.requireNonNull(meters);
        Objects.requireNonNull(observations);
        InternalSettings.of(builder).monitor = () -> new OfFetcher(new HostGauges(meters, name), observations);
        return builder;
    }

    private record OfFetcher(HostGauges gauges, ObservationRegistry observations) implements Monitor {
        @Override
        public Interceptor wireStep() {
            return new ObservedRequests(observations, gauges::tagOf);
        }

        @Override
        public Held watch(Supplier<Map<String, HostUsage>> usage) {
            gauges.start(usage);
            ContextHook hook = Weft.carryContext(this::inCurrentObservation);
            return () -> {
                hook.close();
                gauges.close();
            };
        }

        private Runnable inCurrentObservation(Runnable task) {
            Observation current = observations.getCurrentObservation();
            if (current == null) {
                return task;
            }
            return () -> {
                // Another hook may have carried it already.
                try (var _ = current.equals(observations.getCurrentObservation()) ? null : current.openScope()) {
                    task.run();
                }
            };
        }
    }
}

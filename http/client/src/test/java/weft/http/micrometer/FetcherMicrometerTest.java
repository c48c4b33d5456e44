package weft.http.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.redirect;
import static weft.http.testing.ScriptedServer.reply;

import brave.Tracing;
import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.TraceContext;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler.FirstMatchingCompositeObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BravePropagator;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.brave.bridge.W3CPropagation;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingSenderTracingObservationHandler;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import weft.Weft;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;

class FetcherMicrometerTest extends FetcherFixture {
    enum Way {
        PLAIN_THREAD,
        SPAWNED_TASKLET,
        LIST,
        HTTP_CLIENT,
        URL_HANDLER;

        void call(Fetcher http, String url) throws Exception {
            HttpRequest request = HttpRequest.newBuilder(URI.create(url)).build();
            switch (this) {
                case PLAIN_THREAD -> http.get(url);
                case SPAWNED_TASKLET -> Weft.run(() -> Weft.spawn(() -> http.get(url)));
                case LIST -> assertThat(http.fetchAll(List.of(url))).hasSize(1);
                case HTTP_CLIENT -> http.asHttpClient().send(request, BodyHandlers.discarding());
                case URL_HANDLER -> {
                    http.installAsUrlHandler();
                    URI.create(url).toURL().openStream().close();
                }
            }
        }
    }

    private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
    private final ObservationRegistry observations = ObservationRegistry.create();
    private final List<MutableSpan> spans = new CopyOnWriteArrayList<>();

    @AutoClose
    final Tracing tracing = Tracing.newBuilder()
            .traceId128Bit(true)
            .propagationFactory(new W3CPropagation())
            .addSpanHandler(new SpanHandler() {
                @Override
                public boolean end(TraceContext context, MutableSpan span, Cause cause) {
                    return spans.add(span);
                }
            })
            .build();

    private final Semaphore arrivals = new Semaphore(0);
    private final String silent = server.play(visit -> {
        arrivals.release();
        visit.awaitHangUp();
    });

    @BeforeEach
    void observe() {
        Tracer tracer = new BraveTracer(tracing.tracer(), new BraveCurrentTraceContext(tracing.currentTraceContext()));
        observations
                .observationConfig()
                .observationHandler(new DefaultMeterObservationHandler(meters))
                .observationHandler(new FirstMatchingCompositeObservationHandler(
                        new PropagatingSenderTracingObservationHandler<>(tracer, new BravePropagator(tracing)),
                        new DefaultTracingObservationHandler(tracer)));
        FetcherMicrometer.observe(builder, meters, observations);
    }

    /** For each timer, those tags and its count. */
    private List<String> timers(String... tags) {
        return meters.get("http.client.requests").timers().stream()
                .map(timer -> List.of(tags).stream().map(timer.getId()::getTag).collect(Collectors.joining(" ")) + " x"
                        + timer.count())
                .toList();
    }

    private List<Integer> gauges(String fetcher, String host) {
        return List.of("connections", "in.flight", "queued").stream()
                .map(name -> meters.get("weft.http." + name)
                        .tags("fetcher", fetcher, "client.name", host)
                        .gauge())
                .map(gauge -> (int) gauge.value())
                .toList();
    }

    private static String traceparent(MutableSpan span) {
        return "00-" + span.traceId() + "-" + span.id() + "-01";
    }

    @ParameterizedTest
    @EnumSource
    void requestIsAChildOfTheCallersObservationAndSaysSoOnTheWire(Way way) throws Exception {
        try (Fetcher http = builder.build()) {
            Observation.createNotStarted("order", observations).observeChecked(() -> way.call(http, server.url("/a")));
            way.call(http, server.url("/b"));
        }
        assertThat(spans).extracting(MutableSpan::name).containsExactly("http get", "order", "http get");
        assertThat(spans)
                .extracting(MutableSpan::parentId)
                .containsExactly(spans.get(1).id(), null, null);
        assertThat(spans.getFirst().kind()).isEqualTo(brave.Span.Kind.CLIENT);
        assertThat(server.header("traceparent")).containsExactly(traceparent(spans.get(0)), traceparent(spans.get(2)));
        assertThat(timers("client.name", "method", "uri", "status", "outcome", "exception"))
                .containsExactly("127.0.0.1 GET none 200 SUCCESS none x2");
    }

    @Test
    void eachRedirectAndRetryHasItsOwnSpanInPlaceOfTheCallersHeader() throws Exception {
        builder.retries(1);
        String moved = server.answer(redirect(server.answer(reply("503 Busy", ""))));
        withFetcher(http -> http.send(Request.get(moved).header("traceparent", "stale")));
        assertThat(server.header("traceparent"))
                .hasSize(4)
                .isEqualTo(
                        spans.stream().map(FetcherMicrometerTest::traceparent).toList());
        assertThat(timers("status", "outcome")).containsExactlyInAnyOrder("302 REDIRECTION x2", "503 SERVER_ERROR x2");
    }

    @Test
    void requestCanKeepItsTraceBack() throws Exception {
        withFetcher(http -> http.send(Request.get(server.url("/a")).withoutHeader("Traceparent")));
        assertThat(server.header("traceparent")).containsExactly("-");
    }

    @Test
    void failureTimeOutAndKillEachEndTheirObservationAndShowNoSecret() throws Exception {
        String dropped =
                server.playAt("/drop?key=hush", ScriptedServer.Visit::hangUp).replace("//", "//ann:hush@");
        withFetcher(http -> {
            Weft.spawnDaemon(() -> http.send(Request.of("PURGE", silent)));
            Weft.offload(() -> arrivals.acquire());
            assertThatThrownBy(() -> http.get(dropped)).isInstanceOf(FetchException.class);
            assertThatThrownBy(() -> http.send(Request.of("PUT", silent).timeout(Duration.ofMillis(500))))
                    .isInstanceOf(FetchException.class);
        });
        assertThat(timers("method", "status", "outcome", "exception"))
                .containsExactlyInAnyOrder(
                        "GET IO_ERROR UNKNOWN FetchException x1",
                        "PUT IO_ERROR UNKNOWN FetchException x1",
                        "OTHER CLIENT_ERROR UNKNOWN CancellationException x1");
        assertThat(spans.getFirst().tag("http.url")).isEqualTo(server.url("/drop"));
        assertThat(spans)
                .allSatisfy(span -> assertThat(span + " " + span.error()).doesNotContain("hush"));
    }

    @Test
    void gaugesShowEachFetchersUsageUntilItCloses() throws Exception {
        builder.perHost(2);
        withFetcher(http -> {
            IntStream.range(0, 5).forEach(_ -> Weft.spawnDaemon(() -> http.get(silent)));
            Weft.offload(() -> arrivals.acquire(2));
            try (Fetcher second = builder.build()) {
                second.get(server.url("/a"));
                assertThat(gauges("default-2", "127.0.0.1")).containsExactly(1, 0, 0);
            }
            assertThat(gauges("default", "127.0.0.1")).containsExactly(2, 2, 3);
        });
        assertThat(meters.getMeters()).isNotEmpty().noneMatch(Gauge.class::isInstance);
    }

    @Test
    void hostsPastTheFirstHundredShareOneTag() throws Exception {
        withFetcher(http -> {
            for (int i = 0; i < 103; i++) {
                http.get(ScriptedServer.on("h" + i, server.url("/a")));
            }
            assertThat(gauges("default", "other")).containsExactly(3, 0, 0);
            assertThat(meters.get("weft.http.queued").gauges()).hasSize(101);
        });
        assertThat(timers("client.name")).hasSize(101).contains("h99.test x1", "other x3");
    }

    @Test
    void closedFetcherLeavesNoContextHook() throws Exception {
        Fetcher http = builder.build();
        Observation.createNotStarted("order", observations).observeChecked(() -> {
            assertThat(Weft.run(() -> Weft.offload(observations::getCurrentObservation)))
                    .isNotNull();
            http.close();
            assertThat(Weft.run(() -> Weft.offload(observations::getCurrentObservation)))
                    .isNull();
        });
    }
}

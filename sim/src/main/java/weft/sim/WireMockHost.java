package weft.sim;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.common.Json;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import com.github.tomakehurst.wiremock.direct.DirectCallHttpServer;
import com.github.tomakehurst.wiremock.http.DelayDistribution;
import com.github.tomakehurst.wiremock.http.HttpHeader;
import com.github.tomakehurst.wiremock.http.Response;
import com.github.tomakehurst.wiremock.http.StubRequestHandler;
import com.github.tomakehurst.wiremock.stubbing.ServeEvent;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.sim.http.WireMockRequest;

/**
 * A simulated host that answers with WireMock's stubs, over HTTP and HTTPS. Their delays and faults are in virtual time.
 *
 * {@snippet :
 * WireMockServer api = WireMockHost.start(sim, "api.test");
 * api.stubFor(get("/price").willReturn(ok("42").withFixedDelay(60_000)));
 * }
 */
@SuppressWarnings("exports") // WireMock is optional for users.
public final class WireMockHost {
    private static final byte[] GARBAGE = "This is not HTTP.".getBytes(US_ASCII);

    static {
        // WireMock's jar can only be on the class path, which a module does not read by itself.
        WireMockHost.class
                .getModule()
                .addReads(Objects.requireNonNull(WireMockHost.class.getClassLoader())
                        .getUnnamedModule());
    }

    private final Simulation sim;
    private final WireMockServer server;
    private @Nullable StubRequestHandler stubs;

    /** WireMock's own direct calls would sleep for a stub's delay, in real time. */
    private WireMockHost(Simulation sim, WireMockConfiguration options) {
        this.sim = sim;
        this.server = new WireMockServer(options.httpServerFactory((chosen, admin, handler) -> {
            stubs = handler;
            return new DirectCallHttpServer(chosen, admin, handler);
        }));
    }

    /** Adds the host, and returns the server on which to stub and to verify. That has no socket, and needs no stopping. */
    public static WireMockServer start(Simulation sim, String name) {
        return start(sim, name, WireMockConfiguration.options());
    }

    /** The same, with options such as extensions, or a folder of mappings. */
    public static WireMockServer start(Simulation sim, String name, WireMockConfiguration options) {
        WireMockHost host = new WireMockHost(sim, options);
        sim.httpHost(name, host::answer);
        return host.server;
    }

    private void answer(ServerExchange exchange) throws IOException {
        List<Response> responses = new ArrayList<>();
        List<ServeEvent> events = new ArrayList<>();
        Objects.requireNonNull(stubs)
                .handle(
                        new WireMockRequest(exchange.request()),
                        (_, response, attributes) -> {
                            responses.add(response);
                            events.add((ServeEvent)
                                    Objects.requireNonNull(attributes.get(ServeEvent.ORIGINAL_SERVE_EVENT_KEY)));
                        },
                        null);
        Response response = responses.getFirst();
        Weft.sleep(Duration.ofMillis(delayMillis(events.getFirst(), response)));
        if (!response.wasConfigured()) {
            exchange.reply(404, "No stub matches " + exchange);
        } else if (response.getFault() != null) {
            fail(exchange, response);
        } else {
            reply(exchange, response);
        }
    }

    /** WireMock has drawn a random delay already, but not from the seed. */
    private long delayMillis(ServeEvent event, Response response) {
        var stub = event.getResponseDefinition();
        var everywhere = server.getGlobalSettings().getSettings();
        DelayDistribution random =
                stub.getDelayDistribution() != null ? stub.getDelayDistribution() : everywhere.getDelayDistribution();
        if (random == null) {
            return response.getInitialDelay();
        }
        Integer fixed = stub.getFixedDelayMilliseconds() != null
                ? stub.getFixedDelayMilliseconds()
                : everywhere.getFixedDelay();
        return Objects.requireNonNullElse(fixed, 0) + draw(random);
    }

    /** A distribution shows its figures only as JSON. */
    private long draw(DelayDistribution distribution) {
        Map<String, Object> json = Json.objectToMap(distribution);
        ToDoubleFunction<String> figure =
                name -> json.get(name) instanceof Number number ? number.doubleValue() : Double.MAX_VALUE;
        return switch (String.valueOf(json.get("type"))) {
            case "uniform" ->
                sim.random().nextLong((long) figure.applyAsDouble("lower"), (long) figure.applyAsDouble("upper") + 1);
            case "lognormal" ->
                Math.round(Math.min(
                        figure.applyAsDouble("maxValue"),
                        figure.applyAsDouble("median")
                                * StrictMath.exp(sim.random().nextGaussian() * figure.applyAsDouble("sigma"))));
            default -> distribution.sampleMillis();
        };
    }

    private static void fail(ServerExchange exchange, Response response) throws IOException {
        switch (response.getFault()) {
            case CONNECTION_RESET_BY_PEER -> exchange.reset();
            case EMPTY_RESPONSE -> exchange.hangUp();
            case RANDOM_DATA_THEN_CLOSE -> exchange.sendRaw(GARBAGE);
            case MALFORMED_RESPONSE_CHUNK -> {
                exchange.stream(200, ServerExchange.UNKNOWN_LENGTH).flush();
                exchange.sendRaw(GARBAGE);
            }
        }
    }

    private static void reply(ServerExchange exchange, Response response) throws IOException {
        exchange.setReason(response.getStatusMessage());
        for (HttpHeader header : response.getHeaders().all()) {
            if (!header.keyEquals("Transfer-Encoding")) { // The framing is the host's own.
                header.values().forEach(value -> exchange.replyHeader(header.key(), value));
            }
        }
        byte[] body = Objects.requireNonNullElse(response.getBody(), new byte[0]);
        if (!response.shouldAddChunkedDribbleDelay() || body.length == 0) {
            exchange.reply(response.getStatus(), body);
            return;
        }
        int chunks = Math.clamp(response.getChunkedDribbleDelay().getNumberOfChunks(), 1, body.length);
        Duration pause = Duration.ofMillis(response.getChunkedDribbleDelay().getTotalDuration())
                .dividedBy(chunks);
        try (OutputStream out = exchange.stream(response.getStatus(), ServerExchange.UNKNOWN_LENGTH)) {
            for (long chunk = 0; chunk < chunks; chunk++) {
                Weft.sleep(pause);
                int start = (int) (chunk * body.length / chunks);
                out.write(body, start, (int) ((chunk + 1) * body.length / chunks) - start);
            }
        }
    }
}

package weft.sim;

import static com.github.tomakehurst.wiremock.client.WireMock.aMultipart;
import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.containing;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.getRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.stubbing.Scenario;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import okhttp3.OkHttpClient;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.Weft;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.Form;
import weft.http.Request;
import weft.http.Response;

/** WireMock, and other people's clients with their default settings, in a simulation. */
class SimulatedLibrariesTest {
    @AutoClose
    final Fetcher http = Fetcher.create();

    @SimulationTest
    void stubsAnswerAndCanBeVerified(Simulation sim) throws Exception {
        WireMockServer api = WireMockHost.start(sim, "api.test");
        api.stubFor(get(urlPathEqualTo("/price"))
                .withQueryParam("of", equalTo("a|b"))
                .withCookie("id", equalTo("7"))
                .willReturn(ok("42").withHeader("X-Unit", "euro")));
        api.stubFor(post("/form")
                .withFormParam("name", equalTo("é x"))
                .willReturn(status(201).withStatusMessage("Made")));
        api.stubFor(post("/parts")
                .withMultipartRequestBody(aMultipart("name").withBody(containing("x")))
                .willReturn(status(202)));
        for (String origin : List.of("http://api.test", "https://api.test")) {
            Response price = http.send(Request.get(origin + "/price?of=a|b").header("Cookie", "a=1; id=7"));
            assertThat(price.text() + price.header("X-Unit").orElseThrow()).isEqualTo("42euro");
            assertThat(http.send(Request.of("POST", origin + "/form")
                                    .http1()
                                    .body(Form.urlEncoded().field("name", "é x")))
                            .reason())
                    .isEqualTo("Made");
            assertThat(http.send(Request.of("POST", origin + "/parts")
                                    .body(Form.multipart().field("name", "x")))
                            .status())
                    .isEqualTo(202);
            assertThat(http.get(origin + "/other").status()).isEqualTo(404);
        }
        api.verify(2, getRequestedFor(urlEqualTo("/other")));
    }

    @SimulationTest
    void delaysAndScenariosRunInVirtualTime(Simulation sim) throws Exception {
        WireMockServer api = WireMockHost.start(sim, "api.test");
        api.stubFor(get("/").inScenario("slow")
                .whenScenarioStateIs(Scenario.STARTED)
                .willSetStateTo("well")
                .willReturn(ok().withFixedDelay(3_600_000)));
        api.stubFor(get("/").inScenario("slow")
                .whenScenarioStateIs("well")
                .willReturn(ok("dribbled").withChunkedDribbleDelay(4, 40_000)));
        Response response = http.get("http://api.test/");
        assertThat(response.text() + response.trail().attempts()).isEqualTo("dribbled2");
        assertThat(Weft.elapsed()).isBetween(ofSeconds(70), ofSeconds(72));
    }

    @Test
    void randomDelaysComeFromTheSeed() throws Exception {
        Simulation.Script script = sim -> {
            WireMockServer api = WireMockHost.start(sim, "api.test");
            api.stubFor(get("/uniform").willReturn(ok().withUniformRandomDelay(5000, 10_000)));
            api.stubFor(get("/log-normal").willReturn(ok().withLogNormalRandomDelay(5000, 0.1)));
            http.get("http://api.test/uniform");
            http.get("http://api.test/log-normal");
        };
        SimulationResult result = Simulation.run(1, script);
        assertThat(result.escapes()).isEmpty();
        assertThat(result.elapsed()).isBetween(ofSeconds(8), ofSeconds(18));
        assertThat(Simulation.run(1, script)).isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource({
        "CONNECTION_RESET_BY_PEER, connect",
        "EMPTY_RESPONSE, connect",
        "MALFORMED_RESPONSE_CHUNK, truncated",
        "RANDOM_DATA_THEN_CLOSE, protocol"
    })
    void faultsBreakTheConnection(com.github.tomakehurst.wiremock.http.Fault fault, String code) throws Exception {
        Simulation.run(1, sim -> {
            WireMockHost.start(sim, "api.test")
                    .stubFor(get("/").willReturn(aResponse().withFault(fault)));
            assertThatThrownBy(() -> http.get("http://api.test/"))
                    .extracting("code")
                    .hasToString(code);
            assertThatThrownBy(() -> http.get("https://api.test/")).isInstanceOf(FetchException.class);
        });
    }

    @Test
    void urlConnectionAndApacheReplay() throws Exception {
        Simulation.Script script = sim -> {
            sim.httpHost("api.test", exchange -> {
                Weft.sleep(ofMinutes(1));
                exchange.reply(200, "hello");
            });
            try (InputStream page = URI.create("http://api.test/").toURL().openStream();
                    var apache = HttpClients.createDefault()) {
                assertThat(page).hasContent("hello");
                assertThat(apache.execute(new HttpGet("http://api.test/"), new BasicHttpClientResponseHandler()))
                        .isEqualTo("hello");
            }
        };
        SimulationResult result = Simulation.run(1, script);
        assertThat(result.escapes()).isEmpty();
        assertThat(Simulation.run(1, script).trace()).isEqualTo(result.trace());
    }

    /** It connects on threads of its own, from a pool that all of its clients share. */
    @Test
    void okHttpReplays() throws Exception {
        Simulation.Script script = sim -> {
            sim.httpHost("api.test", exchange -> exchange.reply(200, exchange.protocol()));
            OkHttpClient client = new OkHttpClient.Builder()
                    .sslSocketFactory(sim.sslContext().getSocketFactory(), sim.trustManager())
                    .build();
            for (var expected :
                    List.of(Map.entry("http://api.test/", "HTTP/1.1"), Map.entry("https://api.test/", "HTTP/2"))) {
                try (var response = client.newCall(new okhttp3.Request.Builder()
                                .url(expected.getKey())
                                .build())
                        .execute()) {
                    assertThat(response.body().string()).isEqualTo(expected.getValue());
                }
            }
        };
        for (int seed = 0; seed < 3; seed++) {
            SimulationResult result = Simulation.run(seed, script);
            assertThat(result.escapes()).isEmpty();
            assertThat(Simulation.run(seed, script).trace()).isEqualTo(result.trace());
        }
    }
}

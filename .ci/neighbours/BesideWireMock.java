import static com.github.tomakehurst.wiremock.client.WireMock.*;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;

import com.github.tomakehurst.wiremock.WireMockServer;
import weft.http.*;
import weft.sim.*;

/** Posts to a real WireMock and to a simulated one, over HTTP/1.1 and HTTP/2. */
class BesideWireMock {
    void main() throws Exception {
        WireMockServer real = new WireMockServer(options().bindAddress("127.0.0.1").dynamicPort());
        real.start();
        try {
            ask(real, "http://127.0.0.1:" + real.port());
        } finally {
            real.stop();
        }
        Simulation.run(1, sim -> {
            WireMockServer simulated = WireMockHost.start(sim, "api.test");
            ask(simulated, "http://api.test");
            ask(simulated, "https://api.test");
        });
    }

    void ask(WireMockServer server, String url) throws Exception {
        server.stubFor(post("/")
                .withMultipartRequestBody(aMultipart("title").withBody(equalTo("Report")))
                .willReturn(created().withUniformRandomDelay(1, 2)));
        try (Fetcher http = Fetcher.builder().proxy("").build()) {
            Response response = http.send(Request.of("POST", url).body(Form.multipart().field("title", "Report")));
            IO.println(response.status() + " " + response.trail().protocol());
        }
    }
}

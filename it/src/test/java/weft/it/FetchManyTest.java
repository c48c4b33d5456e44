package weft.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.eclipse.jetty.client.HttpClient;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import weft.Tasklet;
import weft.Weft;
import weft.http.Fetcher;
import weft.net.CooperativeSockets;

/** What the first recipe says of its clients. {@code .ci/adopt} builds the recipe itself. */
class FetchManyTest {
    @AutoClose
    private static final Site SITE = new Site();

    @AutoClose("stop")
    private static final HttpClient JETTY = new HttpClient();

    @BeforeAll
    static void install() throws Exception {
        CooperativeSockets.install();
        JETTY.start();
    }

    @Test
    void fetcherOverlapsOnTheHubsSelector() throws Exception {
        try (Fetcher http = Fetcher.builder().proxy("").perHost(Crowd.PAGES).build()) {
            assertThat(Crowd.fetchAll(
                            SITE.crowd(Crowd.PAGES), url -> http.get(url).text()))
                    .isGreaterThanOrEqualTo(Crowd.PAGES);
        }
    }

    @Test
    void jettysClientOverlapsOnItsOwnSelectorAndSurvivesTimeOuts() throws Exception {
        Crowd.Client client = url -> JETTY.GET(url).getContentAsString();
        assertThat(Crowd.fetchAll(SITE.crowd(Crowd.PAGES), client)).isZero();
        Crowd.assertSurvivesKills(SITE, client);
    }

    @Test
    void killAbortsJettysRequest() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Weft.run(() -> {
                Tasklet<?> caller = Weft.spawn(() -> JETTY.GET("http://127.0.0.1:" + server.getLocalPort()));
                try (Socket socket = server.accept()) {
                    socket.setSoTimeout(10_000); // Before Jetty's own idle time-out would close it.
                    assertThat(socket.getInputStream().readNBytes(4)).asString().isEqualTo("GET ");
                    caller.kill();
                    assertThat(socket.getInputStream().readAllBytes())
                            .asString()
                            .endsWith("\r\n\r\n");
                }
            });
        }
    }
}

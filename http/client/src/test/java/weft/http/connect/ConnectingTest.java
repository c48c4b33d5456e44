package weft.http.connect;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import weft.Tasklet;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;
import weft.http.testing.StandInResolver;

class ConnectingTest extends FetcherFixture {
    @Test
    void deadAddressIsPassedOverForTheNext() throws Exception {
        assertThat(get("http://two.test:" + server.port() + "/a").text()).isEqualTo("/a");
    }

    @Test
    void refusedConnectionAndUnknownNameHaveTheirCodes() {
        assertThat(failure("http://127.0.0.9:" + server.port()).code()).isEqualTo(Code.CONNECT);
        assertThat(failure("http://nowhere.invalid/").code()).isEqualTo(Code.DNS);
    }

    @Test
    void stuckLookUpTimesOutAndHoldsUpNoOther() throws Exception {
        try {
            withFetcher(http -> {
                Tasklet<?> stuck = Weft.spawnDaemon(() -> http.get("http://stuck1.test/"));
                Weft.schedule();
                assertThat(http.get("http://quick.test:" + server.port()).status())
                        .isEqualTo(200);
                assertThat(stuck.isAlive()).isTrue();
            });
            builder.connectTimeout(ofMillis(50));
            assertThat(failure("http://stuck2.test/").code()).isEqualTo(Code.TIMEOUT);
        } finally {
            StandInResolver.STUCK_NAMES.release(2);
        }
    }

    @Test
    void silentHandshakeCountsAgainstTheConnectTimeout() throws Exception {
        builder.connectTimeout(ofMillis(200)).idleTimeout(ofHours(1));
        try (ServerSocket mute = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"))) {
            assertThat(failure("https://127.0.0.1:" + mute.getLocalPort()).code())
                    .isEqualTo(Code.TIMEOUT);
        }
    }

    @Test
    void silentAddressCostsNoTimeout() throws Exception {
        builder.connectTimeout(Duration.ofHours(1));
        List<SocketChannel> fillers = new ArrayList<>();
        try (ServerSocket full = new ServerSocket(server.port(), 1, InetAddress.ofLiteral("127.0.0.9"))) {
            for (int i = 0; i < 4; i++) {
                fillers.add(SocketChannel.open());
                fillers.getLast().configureBlocking(false);
                fillers.getLast().connect(full.getLocalSocketAddress());
            }
            assertThat(get(ScriptedServer.on("two", server.url("/a"))).text()).isEqualTo("/a");
        } finally {
            for (SocketChannel filler : fillers) {
                filler.close();
            }
        }
    }
}

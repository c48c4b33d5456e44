package weft.http.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.http.Fetcher;
import weft.http.HostUsage;
import weft.http.Request;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;

class UsageTest extends FetcherFixture {
    private static final Map<String, HostUsage> ONE_IDLE = Map.of("127.0.0.1", new HostUsage(1, 0, 0));

    @Test
    void tellsEachHostsConnectionsRequestsAndQueueToAnyThread() throws Exception {
        Semaphore arrivals = new Semaphore(0);
        String silent = ScriptedServer.on("slow", server.play(visit -> {
            arrivals.release();
            visit.awaitHangUp();
        }));
        withFetcher(http -> {
            assertThat(http.usage()).isEmpty();
            http.get(server.url("/idle"));
            Weft.scope(() -> {
                IntStream.range(0, 9).forEach(_ -> Weft.spawnDaemon(() -> http.get(silent)));
                Weft.spawnDaemon(() -> http.send(Request.get(silent).verbatim()));
                Weft.offload(() -> arrivals.acquire(7));
                assertThat(Weft.offload(http::usage))
                        .isEqualTo(Map.of("127.0.0.1", new HostUsage(1, 0, 0), "slow.test", new HostUsage(7, 7, 3)));
            });
            while (!http.usage().equals(ONE_IDLE)) {
                Weft.sleep(Duration.ofMillis(1));
            }
        });
    }

    @Test
    void countsConnectionsThatOutliveTheirHubUntilTheFetcherCloses() throws Exception {
        Fetcher http = builder.build();
        try (http) {
            Weft.run(() -> http.get(server.url("/")));
            assertThat(http.usage()).isEqualTo(ONE_IDLE);
        }
        assertThat(http.usage()).isEmpty();
    }
}

package weft.sim.programs;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import weft.sim.Simulation;

/** OkHttp over HTTP/2, with the JVM's default trust. */
final class OkHttpProgram implements Simulation.Script {
    @Override
    public void run(Simulation sim) throws Exception {
        Calls.addHttpHost(sim);
        OkHttpClient client =
                new OkHttpClient.Builder().callTimeout(ofSeconds(8)).build();
        Calls.underChaos(sim, question -> get(client, "https://api.test/" + question));

        sim.httpHost("slow.test", exchange -> {
            Thread.sleep(ofSeconds(30));
            exchange.reply(200, "too late");
        });
        Instant start = sim.now();
        assertThatThrownBy(() -> get(client, "https://slow.test/")).isInstanceOf(InterruptedIOException.class);
        assertThat(Duration.between(start, sim.now())).isBetween(ofSeconds(8), ofSeconds(9));
    }

    private static String get(OkHttpClient client, String url) throws IOException {
        try (Response response =
                client.newCall(new Request.Builder().url(url).build()).execute()) {
            assertThat(response.protocol()).isEqualTo(Protocol.HTTP_2);
            return response.body().string();
        }
    }
}

package weft.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.client.WireMock;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLConnection;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import weft.Weft;
import weft.hub.Fiber;

/** Fetches a {@link Site#crowd} with a tasklet for each page. */
public final class Crowd {
    /** As many as a client under test must be able to ask for at once. */
    public static final int PAGES = 50;

    public interface Client {
        String fetch(String url) throws Exception;
    }

    private Crowd() {}

    /** Checks every body, and returns how often the hub's own selector found a socket ready. */
    public static long fetchAll(List<String> urls, Client client) throws Exception {
        return Weft.run(() -> {
            Weft.scope(() -> urls.forEach(
                    url -> Weft.spawn(() -> assertThat(client.fetch(url)).isEqualTo(Site.bodyOf(url)))));
            return Fiber.current("The test").hub().socketEvents();
        });
    }

    /** Stops many requests in mid-wait, and then checks that the client still fetches a crowd. */
    public static void assertSurvivesKills(Site site, Client client) throws Exception {
        String slow = site.serve(WireMock.ok("stale").withFixedDelay(3000));
        Weft.run(() -> IntStream.range(0, 20)
                .forEach(_ ->
                        Weft.spawn(() -> assertThatThrownBy(() -> Weft.timeout(ofMillis(200), () -> client.fetch(slow)))
                                .isInstanceOf(TimeoutException.class))));
        fetchAll(site.crowd(PAGES), client);
    }

    public static String read(URLConnection connection) throws IOException {
        try (InputStream body = connection.getInputStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }
}

package weft.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLConnection;
import java.util.List;
import weft.Weft;
import weft.hub.Fiber;

/** Fetches a {@link Site#crowd} with a tasklet for each page. */
final class Crowd {
    interface Client {
        String fetch(String url) throws Exception;
    }

    private Crowd() {}

    /** Checks every body, and returns how often the hub's own selector found a socket ready. */
    static long fetchAll(List<String> urls, Client client) throws Exception {
        return Weft.run(() -> {
            Weft.scope(() -> urls.forEach(
                    url -> Weft.spawn(() -> assertThat(client.fetch(url)).isEqualTo(Site.bodyOf(url)))));
            return Fiber.current("The test").hub().socketEvents();
        });
    }

    static String read(URLConnection connection) throws IOException {
        try (InputStream body = connection.getInputStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }
}

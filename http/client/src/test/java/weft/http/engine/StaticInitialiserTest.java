package weft.http.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;
import weft.http.testing.Transport;
import weft.hub.Outcome;

/** A tasklet in a static initialiser stalls its hub, so its fetch has to run elsewhere. */
class StaticInitialiserTest extends FetcherFixture {
    private static Callable<String> work;

    private static String initialise() {
        return Outcome.of(work) instanceof Outcome.Value(String text) ? text : "failed";
    }

    private static final class Get {
        static final String TEXT = initialise();
    }

    private static final class Post {
        static final String TEXT = initialise();
    }

    private static final class Upload {
        static final String TEXT = initialise();
    }

    private static final class ByUrl {
        static final String TEXT = initialise();
    }

    private static final class InAList {
        static final String TEXT = initialise();
    }

    StaticInitialiserTest() {
        super(Transport.HTTP2);
    }

    @Test
    void everyRequestIsSentOnceThoughStalledTaskletsHoldEverySlot() throws Exception {
        String silent = server.play(ScriptedServer.Visit::awaitHangUp);
        builder.perHost(1);
        withFetcher(http -> {
            http.installAsUrlHandler();
            http.get(server.url("/warm"));
            work = () -> http.send(Request.of("POST", server.url("/post")).body("text/plain", "a"))
                    .text();
            assertThat(Post.TEXT).isEqualTo("/post");

            Weft.spawnDaemon(() -> http.get(silent));
            Weft.schedule();
            work = () -> http.get(server.url("/get")).text();
            assertThat(Get.TEXT).isEqualTo("/get");
            work = () -> http.send(Request.of("POST", server.url("/upload")).body("text/plain", out -> out.write(1)))
                    .text();
            assertThat(Upload.TEXT).isEqualTo("/upload");
            work = () -> new String(
                    URI.create(server.url("/url")).toURL().openStream().readAllBytes(), UTF_8);
            assertThat(ByUrl.TEXT).isEqualTo("/url");
        });
        assertThat(server.visits)
                .map(ScriptedServer.Visit::target)
                .containsOnlyOnce("/post", "/get", "/upload", "/url");
    }

    @Test
    void workOfAPlainThreadsListMayInitialiseSuchAClass() {
        try (Fetcher http = builder.build()) {
            work = () -> http.get(server.url("/inner")).text();
            assertThat(http.map(List.of(server.url("/")), url -> url, _ -> InAList.TEXT))
                    .containsExactly("/inner");
        }
    }
}

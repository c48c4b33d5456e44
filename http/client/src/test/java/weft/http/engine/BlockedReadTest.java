package weft.http.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.OpenResponse;
import weft.http.Request;
import weft.http.testing.FetcherFixture;

/** A plain thread's read ends with its fetch, whatever it waits for. */
class BlockedReadTest extends FetcherFixture {
    private static final String BEGUN = "HTTP/1.1 200 OK\r\nETag: \"1\"\r\nContent-Length: 1000\r\n\r\nabc";

    private final CountDownLatch blocked = new CountDownLatch(1);

    @Test
    void closeEndsTheWaitForTheRestOfAResumableBody() throws Exception {
        String url = server.play(visit -> {
            if (visit.headers().containsKey("range")) {
                blocked.countDown();
                visit.awaitHangUp();
            } else {
                visit.send(BEGUN);
                visit.hangUp();
            }
        });
        try (Fetcher http = builder.idleTimeout(Duration.ofHours(1)).build()) {
            assertCloseEndsRead(http.open(Request.get(url).resumable()));
        }
    }

    @Test
    void closeAndTimeoutReachABodyOfAStepsOwn() throws Exception {
        builder.step((call, rest) -> rest.send(call).withBody(new NeverComing(), () -> {}));
        try (Fetcher http = builder.build()) {
            assertCloseEndsRead(http.open(server.url("/")));
            Request limited = Request.get(server.url("/")).timeout(Duration.ofMillis(100));
            assertThatThrownBy(() -> http.stream(limited, (_, body) -> body.read()))
                    .isInstanceOfSatisfying(
                            FetchException.class, e -> assertThat(e.code()).isEqualTo(FetchException.Code.TIMEOUT));
        }
    }

    @Test
    void whatHasArrivedOfAnUnfinishedBodyIsAvailable() throws Exception {
        try (Fetcher http = builder.build();
                OpenResponse response = http.open(server.answer(BEGUN))) {
            assertThat(response.body().available()).isEqualTo(3);
        }
    }

    private void assertCloseEndsRead(OpenResponse response) throws Exception {
        FutureTask<byte[]> read = new FutureTask<>(response.body()::readAllBytes);
        Thread.ofPlatform().start(read);
        blocked.await();
        response.close();
        assertThatThrownBy(read::get).hasCauseInstanceOf(IOException.class);
    }

    @SuppressWarnings("InputStreamSlowMultibyteRead") // It has no bytes.
    private final class NeverComing extends InputStream {
        @Override
        public int read() throws IOException {
            try {
                blocked.countDown();
                new CountDownLatch(1).await();
                return -1;
            } catch (InterruptedException _) {
                throw new InterruptedIOException();
            }
        }
    }
}

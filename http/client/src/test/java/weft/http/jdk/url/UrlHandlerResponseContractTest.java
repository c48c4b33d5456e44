package weft.http.jdk.url;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.ok;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Weft;
import weft.http.testing.Transport;

/** What {@code HttpURLConnection} shows of an odd response, and how it hands over a body that comes in parts. */
class UrlHandlerResponseContractTest extends UrlHandlerFixture {
    private static final String CHUNKED = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n";

    UrlHandlerResponseContractTest(boolean ours, Transport transport) {
        super(ours, transport);
    }

    /** Over HTTP/2, a Connection header has ours ask again over HTTP/1.1, where there is a status line. */
    @ParameterizedTest
    @CsvSource({
        "'HTTP/1.0 200 Fine', HTTP/1.0 200 Fine, Fine",
        "'HTTP/1.1 200', HTTP/1.1 200,",
        "'HTTP/1.1 404 ', HTTP/1.1 404,"
    })
    void statusLineStaysAsItCame(String sent, String shown, String reason) throws Exception {
        HttpURLConnection connection =
                open(server.answerAndHangUp(sent + "\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"));
        assertThat(connection.getHeaderField(0)).isEqualTo(shown);
        assertThat(connection.getResponseMessage()).isEqualTo(reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP/1.1", "220 mail is ready"})
    void answerThatIsNotHttpHasTheCodeMinusOne(String line) throws Exception {
        HttpURLConnection connection = open(server.answerAndHangUp(line + "\r\nContent-Length: 0\r\n\r\n"));
        assertThat(connection.getResponseCode()).isEqualTo(-1);
        assertThat(connection.getResponseMessage()).isNull();
        assertThatThrownBy(connection::getInputStream).isInstanceOf(IOException.class);
    }

    @Test
    void headerListsCannotBeChanged() throws Exception {
        HttpURLConnection connection = open(server.answer(ok("", "X-A: 1")));
        connection.setRequestProperty("X-A", "1");
        for (Map<String, List<String>> headers :
                List.of(connection.getRequestProperties(), connection.getHeaderFields())) {
            assertThatThrownBy(headers::clear).isInstanceOf(UnsupportedOperationException.class);
            assertThatThrownBy(headers.get("X-A")::clear).isInstanceOf(UnsupportedOperationException.class);
        }
    }

    @Test
    void trailersFollowTheHeadersOnceTheBodyIsRead() throws Exception {
        HttpURLConnection connection = open(server.play(visit -> {
            if (visit.stream() == null) {
                visit.send(CHUNKED + "\r\n3\r\negg\r\n0\r\nX-Sum: 7\r\n\r\n");
            } else {
                visit.stream().headers(false, ":status", "200", "x-a", "1");
                visit.stream().data("egg", false);
                visit.stream().headers(true, "x-sum", "7");
            }
        }));
        assertThat(text(connection)
                        + connection.getHeaderField("X-Sum")
                        + connection.getHeaderFields().get("X-Sum"))
                .isEqualTo("egg7[7]");
        assertThat(connection.getHeaderFieldKey(2)).isEqualToIgnoringCase("X-Sum");
        assertThat(server.visits).hasSize(1);
    }

    @Test
    void lengthBesideChunksIsShownButNotObeyed() throws Exception {
        HttpURLConnection connection =
                open(server.answer(CHUNKED + "Content-Length: 2147483649\r\n\r\n3\r\negg\r\n0\r\n\r\n"));
        assertThat(connection.getContentLengthLong()).isEqualTo(2_147_483_649L);
        assertThat(connection.getContentLength()).isEqualTo(-1);
        assertThat(text(connection)).isEqualTo("egg");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void codeThatPollsGetsAllOfABodyThatComesAfterItsHeaders(boolean inTasklet) throws Exception {
        int length = 400_000;
        CountDownLatch headSeen = new CountDownLatch(1);
        String url = server.play(visit -> {
            visit.send(visit.stream() == null ? CHUNKED + "\r\n" : "HTTP/1.1 200 OK\r\n\r\n");
            headSeen.await();
            String part = "x".repeat(length / 100);
            visit.send((visit.stream() == null ? "%x\r\n%s\r\n".formatted(part.length(), part) : part).repeat(100));
        });
        Weft.Action<IOException> poll = () -> {
            try (InputStream body = open(url).getInputStream()) {
                assertThat(body.available()).isZero();
                headSeen.countDown();
                // The JDK's own sees nothing of a TLS record until it reads.
                int least = !ours && transport == Transport.TLS ? 1 : 0;
                for (int left = length; left > 0; ) {
                    left -= body.readNBytes(Math.max(least, body.available())).length;
                }
            }
        };
        if (inTasklet) {
            Weft.run(poll);
        } else {
            poll.run();
        }
    }

    /** The rest is read in the background, and the next request may come too soon for that. So it has many tries. */
    @Test
    void bodyThatIsClosedWithLittleLeftKeepsItsConnection() throws Exception {
        Semaphore closed = new Semaphore(0);
        String url = server.play(visit -> {
            visit.send("HTTP/1.1 200 OK\r\nContent-Length: 200001\r\n\r\nx");
            closed.acquire();
            visit.send("x".repeat(200_000));
        });
        boolean kept = false;
        for (int tries = 1; tries <= 30 && !kept; tries++) {
            server.visits.clear();
            open(url).getInputStream().close();
            closed.release();
            Thread.sleep(20L * tries);
            assertThat(text(open(server.url("/next")))).isEqualTo("/next");
            kept = server.visits
                    .getFirst()
                    .peer()
                    .equals(server.visits.getLast().peer());
        }
        assertThat(kept).isTrue();
    }

    @Test
    void bodyThatIsClosedWithMuchLeftIsNotRead() throws Exception {
        CountDownLatch hungUp = new CountDownLatch(1);
        String url = server.play(visit -> {
            visit.send("HTTP/1.1 200 OK\r\nContent-Length: 9000000\r\n\r\nx");
            try {
                visit.awaitHangUp();
            } finally {
                hungUp.countDown();
            }
        });
        open(url).getInputStream().close();
        assertThat(hungUp.await(30, TimeUnit.SECONDS)).isTrue();
    }
}

package weft.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.it.Program;

/** A server is not blamed for time in which we could not have heard it. */
class BlameTest {
    private static final Duration LIMIT = Duration.ofSeconds(2);
    private static final Duration ABSENCE = LIMIT.plusMillis(500);
    private static final byte[] HEAD = "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\n".getBytes(US_ASCII);
    private static final byte[] BODY = "weft".getBytes(US_ASCII);

    @AutoClose
    final ServerSocket server = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"));

    final String url = "http://127.0.0.1:" + server.getLocalPort();

    BlameTest() throws Exception {}

    static Fetcher impatientFetcher() {
        return Fetcher.builder()
                .proxy("")
                .retries(0)
                .timeout(LIMIT)
                .idleTimeout(LIMIT)
                .build();
    }

    @Test
    void stoppedProcessGoesOn() throws Exception {
        Process client = new ProcessBuilder(Program.command(Client.class.getName(), url)).start();
        try (Socket peer = acceptRequest()) {
            signal("-STOP", client);
            Thread.sleep(ABSENCE);
            signal("-CONT", client);
            answerInTwoParts(peer);
            assertThat(client.inputReader().readLine()).isEqualTo("weft");
        } finally {
            client.destroyForcibly();
        }
    }

    @Test
    void stalledHubGoesOn() throws Exception {
        Semaphore asked = new Semaphore(0);
        FutureTask<Boolean> stall = new FutureTask<>(() -> {
            Thread.sleep(ABSENCE);
            return true;
        });
        Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
            try (Socket peer = acceptRequest()) {
                asked.release();
                stall.run();
                answerInTwoParts(peer);
            }
            return true;
        }));
        try (Fetcher http = impatientFetcher()) {
            String text = Weft.hub().stallThreshold(Duration.ofHours(1)).run(() -> {
                Weft.spawn(() -> {
                    asked.acquire();
                    while (!stall.isDone()) {
                        // A plain computation holds the hub.
                    }
                });
                return http.get(url).text();
            });
            assertThat(text).isEqualTo("weft");
        }
    }

    private Socket acceptRequest() throws Exception {
        Socket peer = server.accept();
        BufferedReader request = new BufferedReader(new InputStreamReader(peer.getInputStream(), US_ASCII));
        assertThat(request.lines().takeWhile(line -> !line.isEmpty())).isNotEmpty();
        return peer;
    }

    /** So that the client has to wait again, on the time that it has left. */
    private static void answerInTwoParts(Socket peer) throws Exception {
        peer.getOutputStream().write(HEAD);
        Thread.sleep(100);
        peer.getOutputStream().write(BODY);
    }

    private static void signal(String signal, Process process) throws Exception {
        assertThat(new ProcessBuilder("kill", signal, String.valueOf(process.pid()))
                        .start()
                        .waitFor())
                .isZero();
    }

    static final class Client {
        private Client() {}

        static void main(String[] args) throws Exception {
            try (Fetcher http = impatientFetcher()) {
                IO.println(http.get(args[0]).text());
            }
        }
    }
}

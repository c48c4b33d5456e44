package weft.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import weft.it.CrawlFixture;
import weft.it.Program;

/** What tube-server has and beanstalkd lacks. */
class TubeWaitTest {
    @AutoClose
    JobServers server;

    JobServers.Talk producer;
    JobServers.Talk waiter;

    @BeforeEach
    void start() throws Exception {
        server = new JobServers(JobServers.Kind.WEFT);
        producer = server.connect();
        waiter = server.connect();
    }

    private void put(String tube) throws IOException {
        producer.ask("use " + tube);
        assertThat(producer.ask("put 0 0 60 1|x")).startsWith("INSERTED");
    }

    private static String brief(String reply) {
        return reply.replaceAll("(?s).*name: (\\S+).*jobs-ready: (\\d+).*version: (\\d+)\n", "$1 ready=$2 v$3");
    }

    @Test
    void waitEndsAtTheFirstChangeOfWatchedTube() throws Exception {
        assertThat(waiter.ask("wait-tube-stats-with-timeout 0 0")).isEqualTo("TIMED_OUT");
        waiter.send("wait-tube-stats 0|list-tube-used");
        put("other");
        put("default");
        String reply = waiter.receive();
        assertThat(brief(reply)).isEqualTo("default ready=1 v2");
        assertThat(reply.replaceAll("OK \\d+|version.*\n|current-using.*", ""))
                .isEqualTo(producer.ask("stats-tube default").replaceAll("OK \\d+|current-using.*", ""));
        assertThat(waiter.receive()).isEqualTo("USING default");
        assertThat(waiter.ask("wait-tube-stats-with-timeout 1 2")).isEqualTo("TIMED_OUT");
        producer.ask("pause-tube default 100");
        assertThat(waiter.ask("wait-tube-stats 2")).contains("pause: 100\n", "version: 3\n");
    }

    @Test
    void smallestStampComesFirstAndTheFutureCountsAsZero() throws Exception {
        for (String tube : List.of("busy", "quiet", "busy", "busy")) {
            put(tube);
        }
        assertThat(brief(waiter.ask("wait-tube-stats 0 busy quiet"))).isEqualTo("quiet ready=1 v2");
        assertThat(brief(waiter.ask("wait-tube-stats 2 busy quiet"))).isEqualTo("busy ready=3 v4");
        assertThat(brief(waiter.ask("wait-tube-stats 18446744073709551615 busy quiet")))
                .isEqualTo("quiet ready=1 v2");
        assertThat(waiter.ask("wait-tube-stats 0 good -bad")).isEqualTo("BAD_FORMAT");
    }

    @Test
    void changeThatEndedTubeIsNotMissed() throws Exception {
        put("brief");
        assertThat(List.of(producer.ask("use default"), producer.ask("delete 1"), producer.ask("stats-tube brief")))
                .endsWith("DELETED", "NOT_FOUND");
        assertThat(brief(waiter.ask("wait-tube-stats 1 brief"))).isEqualTo("brief ready=0 v2");
    }

    @Test
    void tubeExistsWhileItIsWaitedOnAndGoesWithTheWaiter() throws Exception {
        waiter.send("wait-tube-stats 0 awaited");
        producer.askUntil("list-tubes", "- awaited");
        waiter.socket().close();
        producer.askUntil("stats-tube awaited", "NOT_FOUND");
    }

    @Test
    void clientThatNeverReadsStallsOnlyItselfAndItsJobReturns() throws Exception {
        producer.ask("put 0 0 1000 65535|" + "x".repeat(65_535));
        waiter.send("reserve" + "|peek 1".repeat(5000));
        producer.askUntil("stats-job 1", "state: reserved");
        put("default");
        assertThat(producer.ask("stats")).doesNotContain("cmd-peek: 5000\n");
        waiter.socket().close();
        producer.askUntil("stats-job 1", "state: ready");
    }

    @Test
    void fullServerRefusesJobsAndGoesOn() throws Exception {
        String put = "put 0 0 1 65535|" + "x".repeat(65_535);
        CrawlFixture.waitUntil(() -> {
            for (int i = 0; i < 100; i++) {
                producer.ask(put);
            }
            return producer.ask(put).equals("OUT_OF_MEMORY");
        });
        assertThat(List.of(producer.ask("delete 1"), producer.ask(put).substring(0, 8)))
                .containsExactly("DELETED", "INSERTED");
    }

    @Test
    void batchWorkerSendsNothingWhileItWaits() throws Exception {
        try (ServerSocket relay = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"));
                ExecutorService threads = Executors.newCachedThreadPool()) {
            Future<Program> worker = threads.submit(() -> Program.example(
                    "batch-worker", "--port", "" + relay.getLocalPort(), "--jobs=3", "--linger=1000", "--batches=1"));
            BlockingQueue<String> sent = new LinkedBlockingQueue<>();
            try (Socket socket = relay.accept()) {
                var _ = threads.submit(() -> waiter.socket().getInputStream().transferTo(socket.getOutputStream()));
                var _ = threads.submit(() -> {
                    BufferedReader lines =
                            new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
                    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                        sent.add(line);
                        waiter.send(line);
                    }
                    return null;
                });
                assertThat(List.of(sent.take(), sent.take(), sent.take())).endsWith("wait-tube-stats 0");
                for (int version = 1; version < 3; version++) {
                    assertThat(sent.poll(1, TimeUnit.SECONDS)).isNull();
                    put("default");
                    assertThat(sent.take()).matches("wait-tube-stats-with-timeout \\d+ " + version);
                }
                put("default");
                assertThat(worker.get().lines())
                        .containsExactly("open", "  job 1: x", "  job 2: x", "  job 3: x", "close");
            } finally {
                server.close();
            }
        }
    }

    @Test
    void batchWorkerTakesShortBatchAfterTheLinger() throws Exception {
        put("mail");
        assertThat(Program.example(
                                "batch-worker", "--port", "" + server.port, "--tube=mail", "--linger=1", "--batches=1")
                        .lines())
                .containsExactly("open", "  job 1: x", "close");
    }

    @Test
    void hangUpBehindMuchPipeliningIsSeen() throws Exception {
        waiter.send("wait-tube-stats 0 awaited");
        producer.askUntil("list-tubes", "- awaited");
        waiter.socket().getOutputStream().write(new byte[300 << 10]);
        waiter.socket().close();
        producer.askUntil("stats-tube awaited", "NOT_FOUND");
    }

    @Test
    void batchWorkerKeepsJobThatItCouldNotPrint() throws Exception {
        Process worker = new ProcessBuilder(Program.command(
                        "weft.examples.Examples", "batch-worker", "--port", "" + server.port, "--jobs=1"))
                .start();
        try {
            worker.getInputStream().close();
            put("default");
            assertThat(worker.waitFor()).isEqualTo(2);
            producer.askUntil("stats-job 1", "state: ready");
        } finally {
            worker.destroyForcibly();
        }
    }

    @Test
    void jobOfSilentHolderReturnsAfterItsTimeToRun() throws Exception {
        producer.ask("put 0 0 1 1|x");
        assertThat(List.of(producer.ask("reserve"), waiter.ask("reserve"))).containsOnly("RESERVED 1 1|x");
    }
}

package weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.client.WireMock;
import java.net.InetAddress;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import weft.it.Program;
import weft.it.Site;

/** Times are checked only from below, which no slow machine can upset. Order and overlap prove the rest. */
class ExamplesTest {
    @AutoClose
    private static final Site SITE = new Site();

    private static double time(String line) {
        return Double.parseDouble(line.strip().split(" ", 2)[0]);
    }

    private static String md5(String text) throws Exception {
        return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(text.getBytes(UTF_8)));
    }

    private static void assertEvents(Program program, String... expected) {
        assertThat(program.lines()).hasSize(expected.length).allMatch(line -> line.matches("\\d+\\.\\d  .*"));
        for (int i = 0; i < expected.length; i++) {
            assertThat(program.lines().get(i)).endsWith(expected[i].substring(3));
            assertThat(time(program.lines().get(i))).isGreaterThanOrEqualTo(time(expected[i]));
        }
    }

    @Test
    void eggArrivesWhileTheSpamFries() throws Exception {
        assertEvents(
                Program.example("spam-and-eggs"),
                "2.0  Turning the spam",
                "2.0  The egg is on the plate",
                "3.0  The spam is on the plate",
                "3.0  The meal is done");
    }

    @Test
    void serialCookTakesFiveMinutes() throws Exception {
        assertEvents(
                Program.example("spam-and-eggs", "--serial"),
                "2.0  Turning the spam",
                "3.0  The spam is on the plate",
                "5.0  The egg is on the plate",
                "5.0  The meal is done");
    }

    @Test
    void reversedMd5FetchesItsPagesAtOnce() throws Exception {
        List<String> urls = SITE.crowd(20);
        Program program = Program.example(
                Stream.concat(Stream.of("reversed-md5"), urls.stream()).toArray(String[]::new));
        for (String url : urls) {
            assertThat(program.out())
                    .contains(md5(new StringBuilder(Site.bodyOf(url)).reverse().toString()) + "  " + url);
        }
        assertThat(program.lines().stream().map(ExamplesTest::time).toList())
                .hasSize(21)
                .isSorted();
    }

    @Test
    void reversedMd5RunsOfflineAndSeriallyTakesTheSum() throws Exception {
        assertThat(Program.example("reversed-md5").out()).contains(md5("tfew"), md5("mool"), md5("praw"));
        assertThat(time(Program.example("reversed-md5", "--serial").lines().getLast()))
                .isGreaterThanOrEqualTo(3.0);
    }

    @Test
    void reversedMd5ReportsAFailedPageAndGoesOn() throws Exception {
        Program program =
                Program.example("reversed-md5", SITE.serve(WireMock.notFound()), SITE.serve(WireMock.ok("ab")));
        assertThat(program.status()).isEqualTo(1);
        assertThat(program.out()).contains(md5("ba"));
        assertThat(program.err()).startsWith("Cannot fetch").hasLineCount(1);
    }

    @Test
    void echoServerServesManyAtOnceAndSurvivesAReset() throws Exception {
        Process server =
                new ProcessBuilder(Program.command("weft.examples.Examples", "echo-server", "--port", "0")).start();
        try {
            int port = Integer.parseInt(server.inputReader().readLine().replaceAll(".*:", ""));
            List<Socket> clients = new ArrayList<>();
            for (int i = 0; i < 100; i++) {
                clients.add(new Socket(InetAddress.ofLiteral("127.0.0.1"), port));
            }
            try (Socket rude = clients.removeFirst()) {
                rude.setSoLinger(true, 0);
            }
            for (Socket client : clients.reversed()) {
                try (client) {
                    client.getOutputStream().write(client.toString().getBytes(UTF_8));
                    client.shutdownOutput();
                    assertThat(client.getInputStream()).hasContent(client.toString());
                }
            }
            assertThat(Program.example("echo-server", "--port", "" + port).err())
                    .contains("cannot listen on port " + port);
        } finally {
            server.destroy();
        }
    }

    @Test
    void examplesAreListedAndAWrongNameIsAClearError() throws Exception {
        assertThat(Program.example().out()).contains("spam-and-eggs", "reversed-md5");
        Program wrong = Program.example("ham");
        assertThat(wrong.status()).isEqualTo(2);
        assertThat(wrong.err()).contains("no example 'ham'").hasLineCount(1);
    }

    @Test
    void crawlerWaitsDelayNoTaskUnlessTheyPoll() throws Exception {
        List<String> lines = Program.example("crawler-waits").lines();
        assertThat(lines.get(1)).matches("poll with sleep +200 +[1-9]\\d+ +[1-9].*");
        assertThat(lines.get(2)).matches("condition variable +200 +20 +0.0 ms.*");
        assertThat(lines.get(3)).matches("semaphore +200 +0 +0.0 ms.*");
        assertThat(lines.get(4)).isEqualTo("All three found the same pages.");
    }
}

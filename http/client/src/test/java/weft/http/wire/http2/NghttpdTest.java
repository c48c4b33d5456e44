package weft.http.wire.http2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Weft;
import weft.http.Request;
import weft.http.testing.FetcherFixture;
import weft.http.testing.Pki;
import weft.http.testing.Transport;

/** Against nghttp2's strict server, which has no HTTP/1 to fall back on. There are no retries, so no loss can hide behind one. */
class NghttpdTest extends FetcherFixture {
    private static final Path PROGRAM = Path.of("/usr/sbin/nghttpd");
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

    @TempDir
    private Path folder;

    private Process nghttpd;

    NghttpdTest() {
        super(Transport.HTTP2);
    }

    @AfterEach
    void stop() {
        if (nghttpd != null) {
            nghttpd.destroy();
            nghttpd.onExit().join();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--workers=1",
                "--max-concurrent-streams=1",
                "--padding=255",
                "--no-content-length",
                "--trailer=x-sum:1",
                "--header-table-size=0",
                "--encoder-header-table-size=0",
                "--window-bits=10",
                "--push=/file=/file",
                "--no-rfc7540-pri"
            })
    void downloadsAndUploadsArriveWhole(String option) throws Exception {
        byte[] file = new byte[3_000_000];
        new Random(1).nextBytes(file);
        Files.write(folder.resolve("file"), file);
        byte[] upload = Arrays.copyOf(file, 300_000);
        String url = start(option) + "/file";
        withFetcher(http -> {
            for (int i = 0; i < 4; i++) {
                Request streamed = Request.of("POST", url).body("a/b", new ByteArrayInputStream(upload));
                Weft.spawn(() -> assertThat(http.send(streamed).bytes()).isEqualTo(upload));
                Weft.spawn(() -> assertThat(http.get(url).bytes()).isEqualTo(file));
                Weft.spawn(() -> assertThat(http.send(Request.of("PUT", url).body("a/b", upload))
                                .bytes())
                        .isEqualTo(upload));
                Weft.spawn(() ->
                        assertThat(http.send(Request.of("HEAD", url)).status()).isEqualTo(200));
                Weft.spawn(() -> http.stream(url, (_, abandoned) -> abandoned.read()));
            }
        });
    }

    /** Returns its URL. */
    private String start(String option) throws IOException, InterruptedException {
        assumeTrue(Files.isExecutable(PROGRAM), "On Debian: apt-get install nghttp2-server");
        int port;
        try (ServerSocket free = new ServerSocket(0, 0, LOOPBACK)) {
            port = free.getLocalPort();
        }
        Files.writeString(
                folder.resolve("identity.pem"), Pki.LOOPBACK.certificatePem() + Pki.LOOPBACK.privateKeyPkcs8Pem());
        Path output = folder.resolve("output");
        nghttpd = new ProcessBuilder(List.of(
                        PROGRAM.toString(),
                        "--address=127.0.0.1",
                        "--echo-upload",
                        option,
                        "" + port,
                        "identity.pem",
                        "identity.pem"))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        while (nghttpd.isAlive()) {
            try (Socket _ = new Socket(LOOPBACK, port)) {
                return "https://127.0.0.1:" + port;
            } catch (ConnectException _) {
                Thread.sleep(10);
            }
        }
        throw new IOException(Files.readString(output));
    }
}

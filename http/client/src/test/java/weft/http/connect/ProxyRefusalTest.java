package weft.http.connect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static weft.http.testing.ScriptedServer.reply;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.http.FetchException;
import weft.http.testing.FetcherFixture;

class ProxyRefusalTest extends FetcherFixture {
    @AutoClose
    private final ServerSocket proxy = new ServerSocket(0, 100, InetAddress.ofLiteral("127.0.0.1"));

    private final AtomicInteger asked = new AtomicInteger();

    ProxyRefusalTest() throws Exception {}

    @ParameterizedTest
    @CsvSource({
        "'', 407, proxy, 1, wants a user name and password (status 407)",
        "u:p@, 407, proxy, 1, refused the password (status 407)",
        "'', 403, proxy, 1, refused the tunnel with status 403",
        "'', 302, proxy, 1, refused the tunnel with status 302",
        "'', 429, connect, 2, refused the tunnel with status 429",
        "'', 502, connect, 2, refused the tunnel with status 502"
    })
    void refusedTunnelIsTriedAgainOnlyIfThatMayHelp(String login, String status, String code, int tries, String words) {
        useProxy("http://" + login, ("HTTP/1.1 100 Wait\r\n\r\n" + reply(status, "")).getBytes(ISO_8859_1));
        assertFails(code, tries, words);
    }

    @ParameterizedTest
    @CsvSource({
        "'', 05ff, proxy, 1, wants a password",
        "u:p@, 05020101, proxy, 1, refused the password",
        "'', 050005020001, proxy, 1, does not allow the connection",
        "'', 48545450, proxy, 1, does not speak SOCKS5",
        "'', 050005040001, connect, 2, could not connect"
    })
    void socksRefusalIsTriedAgainOnlyIfThatMayHelp(String login, String hex, String code, int tries, String words) {
        useProxy("socks5h://" + login, HexFormat.of().parseHex(hex));
        assertFails(code, tries, words);
    }

    @Test
    void wrongPasswordForManyHostsIsNoOutage() throws Exception {
        useProxy("http://u:p@", reply("407 Who", "").getBytes(ISO_8859_1));
        List<String> urls = IntStream.range(0, 2 * OutageDetector.HOSTS_IN_A_ROW)
                .mapToObj(host -> "https://host" + host + ".test/")
                .toList();
        withFetcher(http -> assertThat(http.fetchAll(urls)).hasSameSizeAs(urls));
        assertThat(asked).hasValue(urls.size());
    }

    private void useProxy(String start, byte[] answer) {
        builder.retries(1).proxy(start + "127.0.0.1:" + proxy.getLocalPort());
        Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
            while (true) {
                Socket client = proxy.accept();
                asked.incrementAndGet();
                Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
                    try (client) {
                        client.getOutputStream().write(answer);
                        return client.getInputStream().readAllBytes();
                    }
                }));
            }
        }));
    }

    private void assertFails(String code, int tries, String words) {
        FetchException failure = failure("https://far.test/");
        assertThat(failure.code() + " " + asked).isEqualTo(code + " " + tries);
        assertThat(failure).hasMessageContaining(words);
    }
}

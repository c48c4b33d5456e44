package weft.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.Tasklet;
import weft.Weft;
import weft.bench.HardResponses;
import weft.bench.MoodyServer;
import weft.it.Program;

/** A program with a 256 MB heap and a default fetcher gets every body whole, though they could never all fit. */
class SmallHeapTest {
    private static final int HOSTS = 32;

    @AutoClose
    final MoodyServer server = new MoodyServer();

    SmallHeapTest() throws Exception {}

    @ParameterizedTest
    @CsvSource({"fetchAll, GZIP", "slowLoop, GZIP", "get, BROTLI", "nestedStreams, BROTLI", "spawningHandlers, BROTLI"})
    void everyBodyArrives(String way, HardResponses response) throws Exception {
        List<String> command =
                Program.command(Client.class.getName(), way, response.name(), String.valueOf(server.port()));
        command.addAll(1, List.of("-Xmx256m", "-XX:+UseSerialGC"));
        Program program = Program.run(command, new byte[0]);
        assertThat(program.out().strip()).as(program.err()).isEqualTo(HOSTS + " whole");
    }

    static final class Client {
        private Client() {}

        static void main(String[] args) throws Exception {
            HardResponses response = HardResponses.valueOf(args[1]);
            int port = Integer.parseInt(args[2]);
            List<String> urls = IntStream.range(0, HOSTS)
                    .mapToObj(host -> "http://h" + host + ".test:" + port + "/hard/" + response + "/")
                    .toList();
            AtomicInteger whole = new AtomicInteger();
            try (Fetcher http = Fetcher.builder()
                    .proxy("")
                    .resolve("*", port, InetAddress.ofLiteral("127.0.0.1"))
                    .build()) {
                fetch(args[0], http, urls, size -> whole.addAndGet(size == response.decodedSize() ? 1 : 0));
            }
            IO.println(whole + " whole");
        }

        private static void fetch(String way, Fetcher http, List<String> urls, LongConsumer onSize) throws Exception {
            switch (way) {
                case "fetchAll" ->
                    Weft.run(() -> {
                        for (Fetched each : http.fetchAll(urls)) {
                            onSize.accept(each.response().bytes().length);
                        }
                    });
                case "slowLoop" -> {
                    for (Fetched each : http.fetchAll(urls)) {
                        onSize.accept(each.response().bytes().length);
                        Thread.sleep(Duration.ofMillis(each.index() % 8 == 0 ? 500 : 0));
                    }
                }
                case "get" ->
                    Weft.run(() -> urls.forEach(
                            url -> Weft.spawn(() -> onSize.accept(http.get(url).bytes().length))));
                case "spawningHandlers" ->
                    Weft.run(() -> urls.stream()
                            .limit(4)
                            .forEach(url -> Weft.spawn(() -> http.stream(url, (_, body) -> {
                                body.skipNBytes(1);
                                Tasklet<?> child = Weft.spawn(() -> {
                                    for (int i = 0; i < HOSTS / 4; i++) {
                                        onSize.accept(http.stream(
                                                url, (_, inner) -> inner.transferTo(OutputStream.nullOutputStream())));
                                    }
                                });
                                child.awaitEnd();
                                return true;
                            }))));
                default -> Weft.run(() -> urls.forEach(url -> Weft.spawn(() -> onSize.accept(nested(http, url)))));
            }
        }

        /** The outer decoder holds its memory while the inner one asks for more. */
        private static long nested(Fetcher http, String url) throws IOException {
            return http.stream(url, (_, outer) -> {
                outer.skipNBytes(1);
                return http.stream(url, (_, inner) -> inner.transferTo(OutputStream.nullOutputStream()));
            });
        }
    }
}

package weft.examples;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import weft.Weft;

/** Three slow pages on loopback, served by daemon tasklets, so that an example can run offline. */
final class SlowPages {
    private SlowPages() {}

    /** Returns the pages' URLs. They are served until the calling scope ends. */
    static List<String> serve() throws IOException {
        return List.of(serve("warp", ofMillis(1500)), serve("weft", ofMillis(500)), serve("loom", ofSeconds(1)));
    }

    private static String serve(String word, Duration delay) throws IOException {
        ServerSocket server = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"));
        Weft.spawnDaemon(() -> {
            try (server) {
                while (true) {
                    answer(server.accept(), word, delay);
                }
            }
        });
        return "http://127.0.0.1:" + server.getLocalPort() + "/" + word;
    }

    private static void answer(Socket client, String word, Duration delay) throws IOException {
        try (client) {
            BufferedReader request = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
            request.lines().takeWhile(line -> !line.isEmpty()).forEach(_ -> {});
            Weft.sleep(delay);
            String head = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: " + word.length() + "\r\n\r\n";
            client.getOutputStream().write((head + word).getBytes(US_ASCII));
        }
    }
}

package adopter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import weft.Weft;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.url.Url;
import weft.net.CooperativeSockets;

/** Serves and fetches on one hub. Prints what depends on how the jar was packed, and on the jars beside it. */
public final class Main {
    private static final String HELLO_IN_ZSTD = "\050\265\057\375\040\005\051\000\000hello";

    /** Between them, these need ICU's mappings, categories, directions and joining types. The last two are invalid. */
    private static final String[] NAMES = {"Faß.ＤＥ", "نامه\u200Cای.test", "aא.test", "\u0301a.test"};

    public static void main(String[] args) throws Exception {
        for (String name : NAMES) {
            IO.println(Url.tryParse("http://" + name).map(Url::host).orElse("invalid"));
        }
        CooperativeSockets.install();
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, loopback);
                Fetcher http = Fetcher.builder()
                        .proxy("")
                        .resolve("*", server.getLocalPort(), loopback)
                        .build()) {
            String url = "http://café.test:" + server.getLocalPort();
            Weft.run(() -> {
                Weft.spawn(() -> {
                    answer(server, "identity", "hello");
                    answer(server, "zstd", HELLO_IN_ZSTD);
                });
                IO.println(http.get(url).text());
                try {
                    IO.println(http.get(url).text());
                } catch (FetchException e) {
                    IO.println(e.code() + " " + e.getMessage());
                }
            });
        }
    }

    private static void answer(ServerSocket server, String coding, String body) throws IOException {
        try (Socket socket = server.accept()) {
            new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1))
                    .lines()
                    .takeWhile(line -> !line.isEmpty())
                    .filter(line -> coding.equals("identity") && line.startsWith("Accept-Encoding"))
                    .forEach(IO::println);
            String head = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Encoding: %s\r\nContent-Length: %d\r\n\r\n";
            socket.getOutputStream().write((head.formatted(coding, body.length()) + body).getBytes(ISO_8859_1));
        }
    }
}

package adopter;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import weft.Weft;
import weft.http.Fetcher;
import weft.http.Response;
import weft.net.CooperativeSockets;

/** Serves and fetches on one hub. The name is not ASCII, so that ICU is used too. */
public final class Main {
    public static void main(String[] args) throws Exception {
        CooperativeSockets.install();
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, loopback);
                Fetcher http = Fetcher.builder()
                        .proxy("")
                        .resolve("*", server.getLocalPort(), loopback)
                        .build()) {
            Response response = Weft.run(() -> {
                Weft.spawn(() -> answer(server));
                return http.get("http://caf\u00e9.test:" + server.getLocalPort());
            });
            IO.println(response.status() + " " + response.text());
        }
    }

    private static void answer(ServerSocket server) throws IOException {
        try (Socket socket = server.accept()) {
            socket.getInputStream().read(new byte[4096]);
            socket.getOutputStream().write("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello".getBytes(US_ASCII));
        }
    }
}

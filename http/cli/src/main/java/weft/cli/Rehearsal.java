package weft.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;

/** The run from which the launcher's AOT cache learns what to load. It talks only to itself. */
final class Rehearsal {
    private static final int ROWS = 500;
    private static final byte[] RESPONSE =
            ("HTTP/1.1 200 OK\r\nServer: weft\r\nDate: Thu, 01 Jan 2026 00:00:00 GMT\r\nContent-Type: text/html\r\n"
                            + "Connection: keep-alive\r\nContent-Length: 1000\r\n\r\n" + "<p>text</p>".repeat(90)
                            + "<br><br>\r\n")
                    .getBytes(US_ASCII);

    private Rehearsal() {}

    static void main() throws IOException {
        Path folder = Files.createTempDirectory("weft-rehearsal");
        try (ServerSocket server = new ServerSocket(0, 100, InetAddress.ofLiteral("127.0.0.1"))) {
            Thread.ofPlatform().daemon().start(() -> accept(server));
            String origin = "http://127.0.0.1:" + server.getLocalPort();
            Path list = Files.write(
                    folder.resolve("list"),
                    IntStream.range(0, ROWS).mapToObj(row -> origin + "/" + row).toList());
            Main.run("fetch", "--proxy=", origin);
            Main.run("fetch", "--proxy=", "--per-host=32", "-m", "10", "-i", list.toString(), "-o", list + ".jsonl");
        } finally {
            PathUtils.deleteDirectory(folder);
        }
        System.exit(0);
    }

    private static void accept(ServerSocket server) {
        try {
            while (true) {
                Socket socket = server.accept();
                Thread.ofPlatform().daemon().start(() -> answer(socket));
            }
        } catch (IOException _) {
            // The rehearsal is over.
        }
    }

    /** A request is small, and so comes in one piece. */
    private static void answer(Socket socket) {
        try (socket) {
            byte[] request = new byte[4096];
            while (socket.getInputStream().read(request) > 0) {
                socket.getOutputStream().write(RESPONSE);
            }
        } catch (IOException _) {
            // The client has left.
        }
    }
}

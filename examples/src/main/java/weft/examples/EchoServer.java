package weft.examples;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import weft.Weft;

/** Sends each client its own bytes back. */
final class EchoServer {
    private EchoServer() {}

    static void main(String[] args) throws Exception {
        try (ServerSocket server = Listener.open(new Options(args, "--port").withoutWords(), 7007)) {
            Weft.run(() -> Listener.serve(server, EchoServer::echo));
        }
    }

    private static void echo(Socket client) {
        try (client) {
            client.getInputStream().transferTo(client.getOutputStream());
        } catch (IOException _) {
            // One client's reset is no failure of the server.
        }
    }
}

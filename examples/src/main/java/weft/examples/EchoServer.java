package weft.examples;

import static java.time.Duration.ofSeconds;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import weft.Weft;
import weft.net.CooperativeSockets;

/** Sends each client its own bytes back. It is plain {@link ServerSocket} code, with a tasklet for each connection. */
final class EchoServer {
    private static final int DEFAULT_PORT = 7007;
    private static final int BACKLOG = 4096;

    private EchoServer() {}

    static void main(String[] args) throws Exception {
        CooperativeSockets.install();
        try (ServerSocket server = listen(port(args))) {
            IO.println("Listening on 127.0.0.1:" + server.getLocalPort());
            Weft.run(() -> serve(server));
        }
    }

    private static void serve(ServerSocket server) {
        while (true) {
            try {
                Socket client = server.accept();
                Weft.spawn(() -> echo(client));
            } catch (IOException e) {
                System.err.println("Cannot accept: " + e.getMessage());
                Weft.sleep(ofSeconds(1)); // Most likely out of descriptors, until a client leaves.
            }
        }
    }

    private static void echo(Socket client) {
        try (client) {
            client.getInputStream().transferTo(client.getOutputStream());
        } catch (IOException _) {
            // One client's reset must not end the server, as a tasklet's uncaught failure would.
        }
    }

    private static ServerSocket listen(int port) throws IOException, UsageException {
        try {
            return new ServerSocket(port, BACKLOG, InetAddress.ofLiteral("127.0.0.1"));
        } catch (BindException e) {
            throw new UsageException("cannot listen on port " + port + ": " + e.getMessage());
        }
    }

    private static int port(String[] args) throws UsageException {
        if (args.length == 0) {
            return DEFAULT_PORT;
        }
        if (!String.join(" ", args).matches("--port \\d{1,5}")
                || args.length != 2
                || Integer.parseInt(args[1]) > 65_535) {
            throw new UsageException("the only option is --port, with a number from 0 to 65535");
        }
        return Integer.parseInt(args[1]);
    }
}

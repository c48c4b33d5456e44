package weft.examples;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.function.Consumer;
import weft.Weft;
import weft.net.CooperativeSockets;

/** Plain {@link ServerSocket} code, with a tasklet for each connection. */
final class Listener {
    private static final int BACKLOG = 4096;

    private Listener() {}

    /** Listens on loopback unless told otherwise, and says where. */
    static ServerSocket open(Options options, int defaultPort) throws IOException, UsageException {
        CooperativeSockets.install();
        int port = options.number("--port", defaultPort, 0, 65_535);
        String address = options.text("--listen", "127.0.0.1");
        try {
            ServerSocket server = new ServerSocket(port, BACKLOG, InetAddress.ofLiteral(address));
            IO.println("Listening on " + address + ":" + server.getLocalPort());
            return server;
        } catch (IllegalArgumentException _) {
            throw new UsageException("--listen takes an IP address, such as 127.0.0.1 or 0.0.0.0");
        } catch (SocketException e) {
            throw new UsageException(
                    "cannot listen on port " + port + ": " + Printable.of(String.valueOf(e.getMessage())));
        }
    }

    /** A handler must not throw: a tasklet's uncaught failure would end the server. */
    static void serve(ServerSocket server, Consumer<Socket> handler) {
        while (true) {
            try {
                Socket client = server.accept();
                Weft.spawn(() -> handler.accept(client));
            } catch (IOException e) {
                System.err.println("Cannot accept: " + e.getMessage());
                Weft.sleep(Duration.ofSeconds(1)); // Most likely out of descriptors, until a client leaves.
            }
        }
    }
}

package weft.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import weft.Weft;

/** What the tests' hosts run, and how they are spoken to. */
final class Programs {
    static final int PORT = 7;

    interface Session {
        void serve(Socket socket) throws Exception;
    }

    private Programs() {}

    static Weft.Action<Exception> serving(Session session) {
        return () -> {
            try (ServerSocket server = new ServerSocket(PORT)) {
                while (true) {
                    Socket socket = server.accept();
                    Weft.spawn(() -> {
                        try (socket) {
                            session.serve(socket);
                        } catch (SocketException _) {
                            // The faults are the client's to notice.
                        }
                    });
                }
            }
        };
    }

    static Weft.Action<Exception> echo() {
        return serving(socket -> socket.getInputStream().transferTo(socket.getOutputStream()));
    }

    static String ask(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return new String(socket.getInputStream().readNBytes(text.length()), UTF_8);
    }

    static String ask(String host, String text) throws IOException {
        try (Socket socket = new Socket(host, PORT)) {
            return ask(socket, text);
        }
    }

    /** Runs the seed twice, and returns the result if both runs were the same and nothing escaped. */
    static SimulationResult replayed(long seed, Simulation.Script script) throws Exception {
        SimulationResult first = Simulation.run(seed, script);
        assertThat(first.escapes()).isEmpty();
        assertThat(Simulation.run(seed, script)).isEqualTo(first);
        return first;
    }
}

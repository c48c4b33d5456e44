package weft.bench.bugs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.function.UnaryOperator;

/** A protocol of one line each way, on a connection for each call. */
final class Lines {
    private static final int PORT = 7000;
    private static final int TIMEOUT_MILLIS = 1000;

    private Lines() {}

    /** Answers each connection on a thread of its own, for ever. */
    static void serve(UnaryOperator<String> answer) throws IOException {
        try (ServerSocket server = new ServerSocket(PORT)) {
            while (true) {
                Socket socket = server.accept();
                new Thread(() -> answer(socket, answer)).start();
            }
        }
    }

    static String call(String host, String request) throws IOException {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(host, PORT), TIMEOUT_MILLIS);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            write(socket, request);
            return read(socket);
        }
    }

    /** Tries until there is an answer. */
    static String callAgainAndAgain(String host, String request) throws InterruptedException {
        while (true) {
            try {
                return call(host, request);
            } catch (IOException _) {
                Thread.sleep(200);
            }
        }
    }

    private static void answer(Socket socket, UnaryOperator<String> answer) {
        try (socket) {
            write(socket, answer.apply(read(socket)));
        } catch (IOException _) {
            // The client has gone.
        }
    }

    private static void write(Socket socket, String line) throws IOException {
        socket.getOutputStream().write((line + "\n").getBytes(UTF_8));
    }

    /** A line that is cut short is none. */
    private static String read(Socket socket) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = socket.getInputStream().read();
                next != '\n';
                next = socket.getInputStream().read()) {
            if (next < 0) {
                throw new EOFException();
            }
            line.append((char) next);
        }
        return line.toString();
    }
}

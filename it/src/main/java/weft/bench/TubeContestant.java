package weft.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static weft.bench.Processes.require;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOFunction;
import weft.Weft;
import weft.net.CooperativeSockets;

/** The load on a job server: 32 connections, each of which puts, reserves and deletes a job of 100 bytes in its own tube. */
enum TubeContestant {
    WEFT("tube-server", "wait-tube-stats 0"),
    BEANSTALKD("beanstalkd", "reserve");

    private static final String BODY = "j".repeat(100);

    /** A socket that nothing refers to closes. */
    private static final List<Socket> WAITERS = new ArrayList<>();

    private final String label;
    private final String idleWait;

    TubeContestant(String label, String idleWait) {
        this.label = label;
        this.idleWait = idleWait;
    }

    static void main(String[] args) throws Exception {
        TubeContestant server = valueOf(args[0]);
        int port = Integer.parseInt(args[server == WEFT ? 1 : 2]);
        Weft.run(() -> {
            for (int i = Integer.parseInt(args[3]); i > 0; i--) {
                WAITERS.add(connect(port));
                WAITERS.getLast().getOutputStream().write((server.idleWait + "\r\n").getBytes(US_ASCII));
            }
            Meter meter = Meter.start();
            IntStream.range(0, 32).forEach(tube -> Weft.spawn(() -> work(connect(port), "tube" + tube, meter)));
        });
    }

    private static void work(Socket socket, String tube, Meter meter) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
        IOFunction<String, String> ask = command -> {
            socket.getOutputStream().write((command + "\r\n").getBytes(ISO_8859_1));
            return in.readLine();
        };
        for (String command : List.of("use " + tube, "watch " + tube, "ignore default")) {
            ask.apply(command);
        }
        meter.repeat(() -> {
            String id = ask.apply("put 0 0 600 100\r\n" + BODY).substring("INSERTED ".length());
            require(
                    ask.apply("reserve").equals("RESERVED " + id + " 100")
                            && BODY.equals(in.readLine())
                            && ask.apply("delete " + id).equals("DELETED"),
                    "a reply is wrong");
        });
    }

    private static Socket connect(int port) throws IOException {
        Socket socket = CooperativeSockets.factory().createSocket(InetAddress.ofLiteral("127.0.0.1"), port);
        socket.setTcpNoDelay(true);
        return socket;
    }

    @Override
    public String toString() {
        return label;
    }
}

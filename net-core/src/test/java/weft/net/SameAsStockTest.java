package weft.net;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Plays the same random calls on the JDK's sockets and on Weft's, and compares every result and exception. */
class SameAsStockTest {
    private static final int CALLS = 25;

    private record End(Socket socket, InputStream in, OutputStream out) {
        End(Socket socket) throws IOException {
            this(socket, socket.getInputStream(), socket.getOutputStream());
        }
    }

    @ParameterizedTest
    @EnumSource
    void randomCallsGiveTheSameResults(Caller caller) throws Exception {
        for (long seed = 0; seed < 150; seed++) {
            assertThat(play(caller, Sockets.cooperative(), seed))
                    .as("seed %d", seed)
                    .isEqualTo(play(caller, Sockets.byDefault(), seed));
        }
    }

    private static List<String> play(Caller caller, Sockets sockets, long seed) throws Exception {
        return caller.call(() -> {
            try (sockets) {
                Sockets.Pair pair = sockets.connect();
                List<End> ends = List.of(new End(pair.client()), new End(pair.peer()));
                for (End end : ends) {
                    end.socket().setTcpNoDelay(true);
                }
                Random random = new Random(seed);
                List<String> trace = new ArrayList<>();
                for (int i = 0; i < CALLS; i++) {
                    int side = random.nextInt(2);
                    int choice = random.nextInt(30);
                    int size = random.nextInt(40);
                    String call = "end " + side + ", call " + choice + ", size " + size + ": ";
                    try {
                        trace.add(call + perform(ends.get(side), choice, size));
                    } catch (IOException | RuntimeException e) {
                        trace.add(call + describe(e, ends.get(side).socket()));
                    }
                }
                return trace;
            }
        });
    }

    /** Once the output is shut, the JDK still asks the kernel, whose words may differ. A channel does not ask. */
    private static String describe(Exception e, Socket socket) {
        return socket.isOutputShutdown()
                ? e.toString().replace("Connection reset by peer", "Broken pipe")
                : e.toString();
    }

    private static Object perform(End end, int choice, int size) throws IOException {
        Socket socket = end.socket();
        switch (choice) {
            case 0 -> socket.close();
            case 1 -> socket.shutdownInput();
            case 2 -> socket.shutdownOutput();
            case 3 -> socket.setSoLinger(size % 3 != 0, size % 2);
            case 4 -> socket.sendUrgentData(size);
            case 5 -> socket.setOOBInline(size % 2 == 0);
            case 6 -> socket.setTrafficClass(size * 8);
            case 7 -> {
                return List.of(socket.getSoLinger(), socket.getOOBInline(), socket.getTrafficClass());
            }
            case 8, 9, 10 -> {
                return end.in().available();
            }
            case 11, 12, 13, 14, 15, 16, 17, 18, 19 ->
                end.out().write("0123456789".repeat(4).getBytes(US_ASCII), 0, size);
            default -> {
                return read(end, size);
            }
        }
        return List.of(socket.isClosed(), socket.isInputShutdown(), socket.isOutputShutdown());
    }

    private static String read(End end, int size) throws IOException {
        byte[] bytes = new byte[size];
        if (!end.socket().isClosed()) {
            end.socket().setSoTimeout(2);
        }
        int count;
        try {
            count = end.in().read(bytes);
        } catch (SocketTimeoutException _) { // The JDK can let so short a time pass before it has tried at all.
            count = end.in().read(bytes);
        }
        return count + " " + HexFormat.of().formatHex(bytes);
    }
}

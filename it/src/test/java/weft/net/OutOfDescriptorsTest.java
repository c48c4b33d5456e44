package weft.net;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.it.Program;

class OutOfDescriptorsTest {
    private static List<String> transcript(String make) throws Exception {
        List<String> command = new ArrayList<>(List.of("bash", "-c", "ulimit -n 256 && exec \"$@\"", "bash"));
        command.addAll(Program.commandOnCore(Starved.class, make));
        Program program = Program.run(command, new byte[0]);
        assertThat(program.err()).isEmpty();
        return program.lines();
    }

    @Test
    void acceptAndConnectThrowAsTheJdksDoAndTheHubLivesOn() throws Exception {
        assertThat(transcript("cooperative"))
                .isEqualTo(transcript("stock"))
                .containsExactly(
                        "accept: java.io.IOException: Too many open files",
                        "connect: java.net.SocketException: Too many open files",
                        "a platform thread read 1",
                        "the hub came to rest",
                        "accepted 2");
    }

    static final class Starved {
        private Starved() {}

        static void main(String[] args) throws Exception {
            if (args[0].equals("cooperative")) {
                CooperativeSockets.install();
            }
            Weft.run(() -> {
                rehearse(false); // To load a class takes a descriptor too.
                rehearse(true);
            });
        }

        private static void rehearse(boolean starved) throws Exception {
            Consumer<String> say = starved ? IO::println : _ -> {};
            List<InputStream> hoard = new ArrayList<>();
            try (ServerSocket server = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
                    Socket first = connect(server);
                    Socket firstPeer = server.accept()) {
                server.setSoTimeout(10);
                var _ = catchThrowable(
                        server::accept); // So the selector watches the listener, which is about to stay ready.
                try (Socket waiting = connect(server);
                        Socket _ = connect(server)) {
                    waiting.getOutputStream().write(2);
                    while (starved && catchThrowable(() -> hoard.add(new FileInputStream("/dev/null"))) == null) {}

                    say.accept("accept: " + catchThrowable(() -> server.accept().close()));
                    say.accept(
                            "connect: " + catchThrowable(() -> connect(server).close()));
                    if (!starved) {
                        waitOnTheSharedPoller(firstPeer);
                    }
                    Weft.spawn(() -> {
                        Weft.sleep(ofMillis(50));
                        first.getOutputStream().write(1);
                    });
                    say.accept("a platform thread read "
                            + Weft.offload(() -> firstPeer.getInputStream().read()));
                    Weft.offload(Starved::awaitRest);
                    say.accept("the hub came to rest");
                    if (starved) {
                        closeAndAccept(firstPeer, server, say);
                    }
                }
            }
            for (InputStream file : hoard) {
                file.close();
            }
        }

        /** A platform thread does that only once it is starved, but a virtual one always. */
        private static void waitOnTheSharedPoller(Socket silent) throws Exception {
            silent.setSoTimeout(50);
            Thread reader = Thread.startVirtualThread(() -> {
                var _ = catchThrowable(() -> silent.getInputStream().read());
            });
            reader.join();
            silent.setSoTimeout(0);
        }

        private static void closeAndAccept(Socket spare, ServerSocket server, Consumer<String> say) throws IOException {
            spare.close();
            try (Socket accepted = server.accept()) {
                say.accept("accepted " + accepted.getInputStream().read());
            }
        }

        /** A hub that spins never stops using processor time, so this would never end. */
        private static void awaitRest() throws InterruptedException {
            long hub = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().startsWith("weft-hub-"))
                    .findFirst()
                    .orElseThrow()
                    .threadId();
            long before;
            do {
                before = ManagementFactory.getThreadMXBean().getThreadCpuTime(hub);
                Thread.sleep(200);
            } while (ManagementFactory.getThreadMXBean().getThreadCpuTime(hub) != before);
        }

        private static Socket connect(ServerSocket server) throws IOException {
            return new Socket(server.getInetAddress(), server.getLocalPort());
        }
    }
}

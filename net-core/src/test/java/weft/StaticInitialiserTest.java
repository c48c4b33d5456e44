package weft;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import weft.net.CooperativeSockets;

/** A tasklet in a static initialiser is pinned to the thread that also runs the selector and the timers. */
class StaticInitialiserTest {
    private static ServerSocket server;

    static final class ReadsSocket {
        static final int VALUE = fromServer();
    }

    static final class SleepsAndOffloads {
        static final String VALUE = sleepAndOffload();
    }

    static final class NeedsAnotherTasklet {
        static final String VALUE = new Channel<String>().receive();
    }

    static final class WaitsWhileKilled {
        static final String VALUE = sleepAndOffload() + fromServer();
    }

    static final class RunsAHub {
        static final String VALUE;

        static {
            try {
                VALUE = Weft.run(() -> Weft.spawn(() -> "from a tasklet").join());
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }
    }

    @BeforeAll
    static void answerSlowly() throws IOException {
        server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
            while (true) {
                try (Socket client = server.accept()) {
                    Thread.sleep(50);
                    client.getOutputStream().write(42);
                }
            }
        }));
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    private static int fromServer() {
        try (Socket socket = CooperativeSockets.factory().createSocket("localhost", server.getLocalPort())) {
            return socket.getInputStream().read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String sleepAndOffload() {
        Weft.sleep(ofMillis(5));
        return Weft.offload(() -> "offloaded");
    }

    @Test
    void socketWaitCompletes() throws Exception {
        assertThat(Weft.run(() -> ReadsSocket.VALUE)).isEqualTo(42);
    }

    @Test
    void sleepAndOffloadComplete() throws Exception {
        assertThat(Weft.run(() -> SleepsAndOffloads.VALUE)).isEqualTo("offloaded");
    }

    @Test
    void waitForAnotherTaskletNamesTheInitialiser() {
        assertThatThrownBy(() -> Weft.run(() -> NeedsAnotherTasklet.VALUE))
                .cause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("static initialiser of " + NeedsAnotherTasklet.class.getName());
    }

    @Test
    void killIsDeferredUntilTheClassIsWhole() throws Exception {
        List<String> events = new ArrayList<>();
        Weft.run(() -> {
            Tasklet<?> victim = Weft.spawn(() -> {
                try {
                    Weft.sleep(ofHours(1));
                } catch (TaskletExit _) {
                    events.add(WaitsWhileKilled.VALUE);
                }
                Weft.schedule();
                events.add("not reached");
            });
            Weft.schedule();
            victim.kill();
        });
        assertThat(events).containsExactly("offloaded42");
    }

    @Test
    void initialiserCanRunAHub() {
        assertThat(RunsAHub.VALUE).isEqualTo("from a tasklet");
    }
}

package weft.net;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import weft.Tasklet;
import weft.Weft;

/** What a cooperative socket does in a tasklet, beyond what the JDK's does anywhere. */
class TaskletSocketTest {
    private final List<String> events = new ArrayList<>();

    @AutoClose
    private ServerSocket server;

    @AutoClose
    private Socket client;

    @AutoClose
    private Socket peer;

    @BeforeEach
    void connect() throws IOException {
        server = CooperativeSockets.serverFactory().createServerSocket(0, 1, InetAddress.getLoopbackAddress());
        client = CooperativeSockets.factory().createSocket(server.getInetAddress(), server.getLocalPort());
        peer = server.accept();
    }

    private void killOnceBlocked(Weft.Action<IOException> call) throws Exception {
        Weft.run(() -> {
            Tasklet<?> victim = Weft.spawn(() -> {
                try {
                    call.run();
                } catch (SocketException e) {
                    events.add(e.getMessage());
                    throw e;
                }
            });
            Weft.sleep(ofMillis(50));
            victim.kill();
        });
        assertThat(events).containsExactly("Closed by interrupt");
    }

    @Test
    void bothEndsCanShareOneHub() throws Exception {
        byte[] sent = new byte[20_000_000];
        new Random(1).nextBytes(sent);
        byte[] received = Weft.run(() -> {
            Weft.spawn(() -> {
                client.getOutputStream().write(sent);
                client.shutdownOutput();
            });
            return peer.getInputStream().readAllBytes();
        });
        assertThat(Arrays.mismatch(received, sent)).isEqualTo(-1);
    }

    @Test
    void killedReaderClosesItsSocket() throws Exception {
        killOnceBlocked(() -> client.getInputStream().readAllBytes());
        assertThat(client.isClosed()).isTrue();
        assertThat(peer.getInputStream().read()).isEqualTo(-1);
    }

    @Test
    void killedWriterClosesItsSocket() throws Exception {
        killOnceBlocked(() -> client.getOutputStream().write(new byte[50_000_000]));
        assertThat(client.isClosed()).isTrue();
    }

    @Test
    void killedAcceptorClosesItsSocket() throws Exception {
        killOnceBlocked(server::accept);
        assertThat(server.isClosed()).isTrue();
    }

    @Test
    void killEndsABlockedConnect() throws Exception {
        List<Socket> sockets = new ArrayList<>();
        killOnceBlocked(() -> {
            while (true) { // Until the listener's backlog is full.
                sockets.add(CooperativeSockets.factory().createSocket(server.getInetAddress(), server.getLocalPort()));
            }
        });
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Test
    void killEndsAWaitBehindAnotherReader() throws Exception {
        Weft.run(() -> {
            Weft.spawn(() -> events.add(
                    catchThrowable(() -> client.getInputStream().read()).getMessage()));
            Weft.schedule();
            assertThatThrownBy(() -> Weft.timeout(
                            ofMillis(5), () -> client.getInputStream().read()))
                    .isInstanceOf(TimeoutException.class);
        });
        assertThat(events).containsExactly("Socket closed");
    }

    @Test
    void writerWhoseSocketIsAlwaysReadyStillTakesTurns() throws Exception {
        Weft.run(() -> {
            Weft.spawn(() -> events.add("other"));
            for (int i = 0; i < 1000; i++) {
                client.getOutputStream().write(i);
            }
            events.add("writer");
        });
        assertThat(events).containsExactly("other", "writer");
    }

    @Test
    void socketOutlivesItsHub() throws Exception {
        for (int value = 1; value <= 3; value++) {
            int sent = value;
            int received = Weft.run(() -> {
                Weft.spawn(() -> peer.getOutputStream().write(sent));
                return client.getInputStream().read();
            });
            assertThat(received).isEqualTo(sent);
        }
        peer.getOutputStream().write(4);
        assertThat(client.getInputStream().read()).isEqualTo(4);
    }

    @Test
    void closedListenerFreesItsPortAtOnce() throws Exception {
        Weft.run(() -> {
            Weft.spawn(() -> events.add(catchThrowable(server::accept).getMessage()));
            Weft.sleep(ofMillis(5));
            server.close();
            CooperativeSockets.serverFactory()
                    .createServerSocket(server.getLocalPort(), 0, server.getInetAddress())
                    .close();
        });
        assertThat(events).containsExactly("Socket closed");
    }

    @Test
    void loopThatPollsAvailableLetsTheWriterRun() throws Exception {
        Weft.run(() -> {
            Weft.spawn(() -> peer.getOutputStream().write(7));
            while (client.getInputStream().available() == 0) {
                Thread.onSpinWait();
            }
            assertThat(client.getInputStream().read()).isEqualTo(7);
        });
    }
}

package weft.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.Tasklet;
import weft.Weft;
import weft.hub.Fiber;
import weft.it.TestCertificate;

/** {@link SSLSocket} and {@link SSLServerSocket}, both ends on one hub, after {@code install()}. */
class SslSocketTest {
    private static SSLContext tls;

    @BeforeAll
    static void install() throws Exception {
        CooperativeSockets.install();
        tls = TestCertificate.context();
    }

    private static ServerSocket listen() throws IOException {
        return tls.getServerSocketFactory().createServerSocket(0, 200, InetAddress.getLoopbackAddress());
    }

    private static Socket connect(ServerSocket server, boolean layered) throws IOException {
        return layered
                ? tls.getSocketFactory()
                        .createSocket(
                                new Socket(server.getInetAddress(), server.getLocalPort()), "localhost", 443, true)
                : tls.getSocketFactory().createSocket(server.getInetAddress(), server.getLocalPort());
    }

    @ParameterizedTest
    @CsvSource({"TLSv1.3, false", "TLSv1.3, true", "TLSv1.2, false", "TLSv1.2, true"})
    void manyConversationsOverlap(String version, boolean layered) throws Exception {
        int clients = 50;
        CountDownLatch allConnected = new CountDownLatch(clients);
        long events = Weft.run(() -> {
            try (ServerSocket server = listen()) {
                Weft.scope(() -> {
                    for (int i = 0; i < clients; i++) {
                        byte[] message = ("message " + i).repeat(5000).getBytes(UTF_8);
                        Weft.spawn(() -> {
                            try (Socket peer = server.accept()) {
                                peer.getInputStream().transferTo(peer.getOutputStream());
                            }
                        });
                        Weft.spawn(() -> {
                            try (SSLSocket client = (SSLSocket) connect(server, layered)) {
                                client.setEnabledProtocols(new String[] {version});
                                client.getOutputStream().write(message);
                                allConnected.countDown();
                                allConnected.await();
                                assertThat(client.getInputStream().readNBytes(message.length))
                                        .isEqualTo(message);
                            }
                        });
                    }
                });
            }
            return Fiber.current("The test").hub().socketEvents();
        });
        assertThat(events).isGreaterThanOrEqualTo(clients);
    }

    @ParameterizedTest
    @CsvSource({"handshake, false", "read, false", "write, false", "handshake, true", "read, true", "write, true"})
    void deadlineEndsABlockedCall(String call, boolean layered) throws Exception {
        Weft.run(() -> {
            try (ServerSocket server = listen();
                    SSLSocket client = (SSLSocket) connect(server, layered);
                    SSLSocket peer = (SSLSocket) server.accept()) {
                if (!call.equals("handshake")) {
                    Weft.scope(() -> {
                        Weft.spawn(peer::startHandshake);
                        client.startHandshake();
                    });
                }
                assertThatThrownBy(() -> Weft.timeout(ofMillis(100), () -> {
                            if (call.equals("write")) {
                                client.getOutputStream().write(new byte[64 << 20]);
                            }
                            return client.getInputStream().read();
                        }))
                        .isInstanceOf(TimeoutException.class);
            }
        });
    }

    /** The socket stands in for a TLS socket, whose close also writes, and whose closes cannot be counted. */
    @Test
    @SuppressWarnings("try") // The peer only has to leave the data unread.
    void interruptedWriteDoesNotRecurseThroughClose() throws Exception {
        AtomicInteger closes = new AtomicInteger();
        Weft.run(() -> {
            try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                    Socket client = new Socket(server.getInetAddress(), server.getLocalPort()) {
                        @Override
                        public void close() throws IOException {
                            if (closes.incrementAndGet() < 10) {
                                var _ = catchThrowable(() -> getOutputStream().write(new byte[16 << 20]));
                            }
                            super.close();
                        }
                    };
                    Socket peer = server.accept()) {
                assertThatThrownBy(() -> Weft.timeout(ofMillis(100), () -> {
                            client.getOutputStream().write(new byte[64 << 20]);
                            return client;
                        }))
                        .isInstanceOf(TimeoutException.class);
                assertThat(closes).hasValue(1);
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"TLSv1.3, false, 1", "TLSv1.3, true, 2", "TLSv1.2, false, 2", "TLSv1.2, true, 1"})
    @SuppressWarnings("try") // The close is what is tested.
    void closeGetsPastWritersThatNeverPause(String version, boolean layered, int writers) throws Exception {
        Weft.run(() -> {
            try (ServerSocket server = listen();
                    SSLSocket client = (SSLSocket) connect(server, layered);
                    Socket peer = server.accept()) {
                client.setEnabledProtocols(new String[] {version});
                Weft.scope(() -> {
                    Weft.spawn(((SSLSocket) peer)::startHandshake);
                    client.startHandshake();
                });
                for (int i = 0; i < writers; i++) {
                    Weft.spawn(() -> assertThatThrownBy(() -> {
                                while (true) {
                                    client.getOutputStream().write(new byte[1000]);
                                }
                            })
                            .isInstanceOf(IOException.class));
                }
                peer.getInputStream().skipNBytes(1_000_000);
                Tasklet<Long> rest =
                        Weft.spawn(() -> peer.getInputStream().transferTo(OutputStream.nullOutputStream()));
                client.close();
                assertThat(rest.join() % 1000).isZero();
            }
        });
    }

    @Test
    @SuppressWarnings("try") // The close is what is tested.
    void closeWaitsForOneLongWrite() throws Exception {
        Weft.run(() -> {
            try (ServerSocket server = listen();
                    Socket client = connect(server, false);
                    Socket peer = server.accept()) {
                Weft.spawn(() -> client.getOutputStream().write(new byte[20_000_000]));
                peer.getInputStream().skipNBytes(1_000_000);
                Tasklet<Long> rest =
                        Weft.spawn(() -> peer.getInputStream().transferTo(OutputStream.nullOutputStream()));
                client.close();
                assertThat(rest.join()).isEqualTo(19_000_000);
            }
        });
    }

    @Test
    void closeEndsWhileAPeerOnTheSameHubStreams() throws Exception {
        Weft.run(() -> {
            try (ServerSocket server = listen()) {
                Tasklet<Throwable> streamer = Weft.spawn(() -> catchThrowable(() -> {
                    try (Socket peer = server.accept()) {
                        while (true) {
                            peer.getOutputStream().write(new byte[16_000]);
                        }
                    }
                }));
                try (Socket client = connect(server, false)) {
                    client.getInputStream().skipNBytes(1 << 20);
                }
                assertThat(streamer.join()).isInstanceOf(IOException.class);
            }
        });
    }
}

package weft.net;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import weft.Weft;

class SocksTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final int FROM_PROXY = 'P';
    private static final int FROM_TARGET = 'T';

    private final List<String> requested = new CopyOnWriteArrayList<>();

    @AutoClose
    private ServerSocket proxy;

    @AutoClose
    private ServerSocket target;

    private interface Handler {
        void serve(Socket client) throws IOException;
    }

    @BeforeAll
    static void install() {
        CooperativeSockets.install();
    }

    @BeforeEach
    void configureProxy() throws IOException {
        proxy = serve(this::speakSocks5);
        target = serve(client -> client.getOutputStream().write(FROM_TARGET));
        System.setProperty("socksProxyHost", LOOPBACK.getHostAddress());
        System.setProperty("socksProxyPort", String.valueOf(proxy.getLocalPort()));
        System.setProperty("socksNonProxyHosts", "");
    }

    private static ServerSocket serve(Handler handler) throws IOException {
        ServerSocket server = new ServerSocket(0, 0, LOOPBACK);
        Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
            while (true) {
                try (Socket client = server.accept()) {
                    handler.serve(client);
                    client.getInputStream().readAllBytes();
                }
            }
        }));
        return server;
    }

    /** Notes where the client wants to go, and then answers in the target's place. */
    private void speakSocks5(Socket client) throws IOException {
        DataInputStream in = new DataInputStream(client.getInputStream());
        in.skipNBytes(1);
        in.skipNBytes(in.read());
        client.getOutputStream().write(new byte[] {5, 0});
        in.skipNBytes(3);
        String host = in.read() == 1
                ? InetAddress.getByAddress(in.readNBytes(4)).getHostAddress()
                : new String(in.readNBytes(in.read()), US_ASCII);
        requested.add(host + ":" + in.readUnsignedShort());
        client.getOutputStream().write(new byte[] {5, 0, 0, 1, 0, 0, 0, 0, 0, 0, FROM_PROXY});
    }

    private int firstByte(Socket socket) throws Exception {
        try (socket) {
            return Weft.run(() -> {
                socket.connect(target.getLocalSocketAddress());
                return socket.getInputStream().read();
            });
        }
    }

    @Test
    void installedAndFactorySocketsGoThroughTheProxy() throws Exception {
        assertThat(firstByte(new Socket())).isEqualTo(FROM_PROXY);
        assertThat(firstByte(CooperativeSockets.factory().createSocket())).isEqualTo(FROM_PROXY);
        assertThat(requested).hasSize(2).containsOnly("127.0.0.1:" + target.getLocalPort());
    }

    @Test
    void noProxySocketGoesDirect() throws Exception {
        assertThat(firstByte(new Socket(Proxy.NO_PROXY))).isEqualTo(FROM_TARGET);
    }

    @Test
    void loopbackIsExemptByDefault() throws Exception {
        System.clearProperty("socksNonProxyHosts");
        assertThat(firstByte(new Socket())).isEqualTo(FROM_TARGET);
    }

    @Test
    void deadProxyIsAnErrorAndNotADirectConnection() throws Exception {
        proxy.close();
        assertThatThrownBy(() -> firstByte(new Socket()))
                .isInstanceOf(SocketException.class)
                .hasMessageContaining("SOCKS");
    }

    @Test
    void tunnelTakesUnresolvedNamesAndKeepsOptions() throws Exception {
        try (Socket socket = new Socket()) {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(200);
            socket.connect(InetSocketAddress.createUnresolved("far.test", 80));
            assertThat(requested).containsExactly("far.test:80");
            assertThat(socket.getTcpNoDelay()).isTrue();
            assertThat(socket.getPort()).isEqualTo(80);
            assertThat(socket.getInputStream().read()).isEqualTo(FROM_PROXY);
            assertThatThrownBy(() -> socket.getInputStream().read()).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void timeoutClosesATunnelledSocket() throws Exception {
        try (Socket socket = new Socket(LOOPBACK, target.getLocalPort())) {
            assertThatThrownBy(() -> Weft.run(() -> Weft.timeout(
                            ofMillis(20), () -> socket.getInputStream().readAllBytes())))
                    .isInstanceOf(TimeoutException.class);
            assertThat(socket.isClosed()).isTrue();
        }
    }
}

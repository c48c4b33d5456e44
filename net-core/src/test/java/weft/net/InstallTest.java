package weft.net;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import weft.Weft;

class InstallTest {
    @Test
    void plainSocketCodeWaitsOnTheHubOnceInstalled() throws Exception {
        CooperativeSockets.install();
        CooperativeSockets.install();
        List<String> waits = new ArrayList<>();
        Weft.run(() -> {
            try (ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
                Thread acceptor = Thread.currentThread();
                Weft.spawn(() -> {
                    waits.add(String.valueOf(LockSupport.getBlocker(acceptor)));
                    try (Socket client = new Socket(server.getInetAddress(), server.getLocalPort())) {
                        Weft.sleep(ofMillis(20));
                        client.getOutputStream().write(42);
                    }
                });
                try (Socket peer = server.accept()) {
                    assertThat(peer.getInputStream().read()).isEqualTo(42);
                }
            }
        });
        assertThat(waits).containsExactly("a socket");
    }
}

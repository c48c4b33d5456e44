package weft;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import weft.net.CooperativeSockets;

class VirtualClockTest extends HubFixture {
    @Test
    void clockJumpsToEachTimerInTheOrderOfSetting() throws Exception {
        Weft.scope(() -> List.of("9 c", "7 a", "7 b")
                .forEach(task -> Weft.spawn(() -> {
                    Weft.sleep(Duration.ofDays(task.charAt(0) - '0'));
                    events.add(Weft.elapsed().toDays() + task.substring(1));
                })));
        assertThat(events).containsExactly("7 a", "7 b", "9 c");
    }

    @Test
    void clockStandsStillDuringAnOffloadOrAForeignWait() throws Exception {
        Weft.timeout(ofMillis(1), () -> {
            Weft.offload(() -> Thread.sleep(30));
            Thread.sleep(30);
        });
        assertThat(Weft.elapsed()).isZero();
    }

    @Test
    void clockStandsStillDuringASocketWaitWhoseOwnTimeoutIsReal() throws IOException {
        try (ServerSocket server =
                CooperativeSockets.serverFactory().createServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            server.setSoTimeout(30);
            assertThatThrownBy(() -> Weft.timeout(ofMillis(1), () -> server.accept()))
                    .isInstanceOf(SocketTimeoutException.class);
        }
        assertThat(Weft.elapsed()).isZero();
    }
}

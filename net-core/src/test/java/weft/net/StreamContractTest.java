package weft.net;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import weft.hub.Hub;

class StreamContractTest extends ContractFixture {
    @Test
    void readWaitsForData() throws IOException {
        var _ = onceBlocked(() -> peer.getOutputStream().write(0xFF));
        assertThat(in.read()).isEqualTo(0xFF);
    }

    @Test
    void writeWaitsForRoom() throws Exception {
        Future<?> drained = onceBlocked(() -> peer.getInputStream().skipNBytes(FLOOD.length));
        out.write(FLOOD);
        drained.get();
        assertThat(peer.getInputStream().available()).isZero();
    }

    @Test
    void rangesAreHonouredAndChecked() throws IOException {
        peer.getOutputStream().write(new byte[] {1, 2, 3, 4}, 1, 2);
        byte[] bytes = new byte[4];
        assertThat(in.read(bytes, 4, 0)).isZero();
        assertThat(in.read(bytes, 2, 2)).isEqualTo(2);
        assertThat(bytes).containsExactly(0, 0, 2, 3);
        assertThatThrownBy(() -> in.read(bytes, 3, 2)).isExactlyInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> out.write(bytes, -1, 1)).isExactlyInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void readTimesOutAndTheSocketStaysUsable() throws IOException {
        for (int millis : new int[] {1, 30}) {
            client.setSoTimeout(millis);
            long start = Hub.currentEnvironment().nanoTime();
            assertThatThrownBy(in::read)
                    .isExactlyInstanceOf(SocketTimeoutException.class)
                    .hasMessage("Read timed out");
            assertThat(Duration.ofNanos(Hub.currentEnvironment().nanoTime() - start))
                    .isGreaterThanOrEqualTo(ofMillis(millis));
            client.setSoTimeout(0);
            peer.getOutputStream().write(7);
            assertThat(in.read(new byte[10])).isEqualTo(1);
        }
    }

    @Test
    void readBehindAnotherReaderTimesOutToo() throws Exception {
        Future<?> second = onceBlocked(() -> {
            client.setSoTimeout(5);
            try {
                assertThatThrownBy(in::read).isInstanceOf(SocketTimeoutException.class);
            } finally {
                peer.getOutputStream().write(7);
            }
        });
        assertThat(in.read()).isEqualTo(7);
        second.get();
    }

    @Test
    void availableCountsWhatHasArrived() throws IOException {
        assertThat(in.available()).isZero();
        peer.getOutputStream().write(new byte[10]);
        assertThat(in.read()).isZero();
        assertThat(in.available()).isEqualTo(9);
        client.shutdownInput();
        assertThat(in.available()).isZero();
        assertThat(in.read()).isEqualTo(-1);
    }

    @Test
    void halfClosedSocketStillReads() throws IOException {
        out.write(1);
        client.shutdownOutput();
        assertThat(peer.getInputStream().readAllBytes()).containsExactly(1);
        peer.getOutputStream().write(2);
        assertThat(in.read()).isEqualTo(2);
        assertSocketException("Broken pipe", () -> out.write(3));
        assertThatThrownBy(() -> client.sendUrgentData(3))
                .isExactlyInstanceOf(IOException.class)
                .hasMessage("Broken pipe");
    }

    @Test
    void shutdownInputWakesAReader() throws IOException {
        var _ = onceBlocked(client::shutdownInput);
        assertThat(in.read()).isEqualTo(-1);
    }

    @Test
    void shutdownOutputWakesAWriter() {
        var _ = onceBlocked(client::shutdownOutput);
        assertSocketException("Broken pipe", () -> out.write(FLOOD));
    }

    @Test
    void resetWakesAReaderAndFailsEveryLaterCall() {
        var _ = onceBlocked(() -> reset(peer));
        assertSocketException("Connection reset", in::read);
        assertSocketException("Connection reset", in::read);
        assertSocketException("Broken pipe", () -> out.write(1));
    }

    @Test
    void resetOutlastsAShutdown() throws IOException {
        reset(peer);
        assertSocketException("Connection reset", in::read);
        client.shutdownInput();
        assertSocketException("Connection reset", in::read);
    }

    @Test
    void resetWakesAWriter() {
        var _ = onceBlocked(() -> reset(peer));
        assertThatThrownBy(() -> out.write(FLOOD)).isExactlyInstanceOf(SocketException.class);
    }

    @Test
    void urgentDataArrivesOnlyInline() throws IOException {
        Sockets.Pair inline = sockets.connect();
        inline.peer().setOOBInline(true);
        for (Socket sender : List.of(client, inline.client())) {
            sender.getOutputStream().write('a');
            sender.sendUrgentData('!');
            sender.getOutputStream().write('b');
            sender.shutdownOutput();
        }
        assertThat(peer.getInputStream()).hasContent("ab");
        assertThat(inline.peer().getInputStream()).hasContent("a!b");
    }

    @Test
    void concurrentWritesDoNotInterleave() throws Exception {
        int size = 8 << 20;
        for (byte value = 1; value <= 3; value++) {
            byte[] block = new byte[size];
            Arrays.fill(block, value);
            var _ = caller.start(() -> {
                out.write(block);
                return null;
            });
        }
        for (int i = 0; i < 3; i++) {
            byte[] block = peer.getInputStream().readNBytes(size);
            assertThat(Arrays.mismatch(block, 0, size - 1, block, 1, size)).isEqualTo(-1);
        }
    }
}

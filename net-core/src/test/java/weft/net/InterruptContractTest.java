package weft.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import weft.Weft;

/** A platform thread ignores an interrupt. On any other, it closes a socket that would block. The flag is kept. */
class InterruptContractTest extends ContractFixture {
    private void assertInterrupted(Closeable socket, BooleanSupplier isClosed, Weft.Action<?> blockingCall) {
        Thread thread = Thread.currentThread();
        var _ = onceBlocked(() -> {
            thread.interrupt();
            if (caller == Caller.PLATFORM) {
                Thread.sleep(50);
                socket.close();
            }
        });
        assertSocketException(caller == Caller.PLATFORM ? "Socket closed" : "Closed by interrupt", blockingCall::run);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(isClosed.getAsBoolean()).isTrue();
    }

    @Test
    void read() {
        assertInterrupted(client, client::isClosed, in::read);
    }

    @Test
    void write() {
        assertInterrupted(client, client::isClosed, () -> out.write(FLOOD));
    }

    @Test
    void accept() {
        assertInterrupted(server, server::isClosed, server::accept);
    }

    @Test
    void connect() throws IOException {
        SocketAddress unresponsive = sockets.unresponsive();
        Socket socket = sockets.unconnected();
        assertInterrupted(socket, socket::isClosed, () -> socket.connect(unresponsive));
    }

    @Test
    void pendingInterruptSparesCallsThatNeedNotBlock() throws IOException {
        peer.getOutputStream().write(1);
        Thread.currentThread().interrupt();
        assertThat(in.read(new byte[10])).isEqualTo(1);
        peer.getOutputStream().write(2);
        assertThat(in.read()).isEqualTo(2);
        out.write(3);
        client.close();
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void pendingInterruptEndsAnUntimedConnect() throws IOException {
        Socket socket = sockets.unconnected();
        Thread.currentThread().interrupt();
        Throwable thrown = catchThrowable(() -> socket.connect(server.getLocalSocketAddress()));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(thrown == null ? "connected" : thrown.getMessage())
                .isEqualTo(caller == Caller.PLATFORM ? "connected" : "Closed by interrupt");
    }

    @Test
    void pendingInterruptEndsOrOutlastsATimedRead() throws IOException {
        client.setSoTimeout(20);
        Thread.currentThread().interrupt();
        assertThatThrownBy(in::read).hasMessage(caller == Caller.PLATFORM ? "Read timed out" : "Closed by interrupt");
        assertThat(Thread.interrupted()).isTrue();
    }
}

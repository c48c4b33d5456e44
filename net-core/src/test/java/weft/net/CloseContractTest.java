package weft.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class CloseContractTest extends ContractFixture {
    /** A socket that has been waited on is registered with a selector, which makes it harder to close. */
    private static void waitOn(Socket socket) throws IOException {
        socket.setSoTimeout(1);
        assertThatThrownBy(socket.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
    }

    @Test
    void closeWakesAReader() {
        var _ = onceBlocked(client::close);
        assertSocketException("Socket closed", in::read);
    }

    @Test
    void closeWakesATimedReader() throws IOException {
        client.setSoTimeout(3_600_000);
        var _ = onceBlocked(client::close);
        assertSocketException("Socket closed", in::read);
    }

    @Test
    void closeWakesAWriter() {
        var _ = onceBlocked(client::close);
        assertSocketException("Socket closed", () -> out.write(FLOOD));
    }

    @Test
    void closeWakesAnAcceptor() {
        var _ = onceBlocked(server::close);
        assertSocketException("Socket closed", server::accept);
    }

    @Test
    void closeWakesAConnector() throws IOException {
        SocketAddress unresponsive = sockets.unresponsive();
        Socket socket = sockets.unconnected();
        var _ = onceBlocked(socket::close);
        assertSocketException("Socket closed", () -> socket.connect(unresponsive));
    }

    @Test
    void everyCallAfterCloseIsASocketException() throws IOException {
        in.close();
        client.close();
        assertThat(client.isClosed()).isTrue();
        assertSocketException("Socket closed", in::read);
        assertSocketException("Socket closed", in::available);
        assertSocketException("Socket closed", () -> out.write(1));
        assertSocketException("Socket closed", () -> client.sendUrgentData(1));
        assertSocketException("Socket closed", client::getTrafficClass);
        assertSocketException("Socket is closed", client::getTcpNoDelay);
    }

    @Test
    void endOfStreamOutlastsClose() throws IOException {
        peer.close();
        assertThat(in.read()).isEqualTo(-1);
        client.close();
        assertThat(in.read()).isEqualTo(-1);
    }

    @Test
    void closedListenerRefusesAndFreesItsPortAtOnce() throws IOException {
        server.setSoTimeout(1);
        assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
        server.close();
        assertThatThrownBy(() -> sockets.unconnected().connect(server.getLocalSocketAddress()))
                .isInstanceOf(ConnectException.class);
        assertThat(sockets.listen(Sockets.LOOPBACK, server.getLocalPort()).isBound())
                .isTrue();
    }

    @Test
    void lingerOfZeroResets() throws IOException {
        waitOn(peer);
        reset(peer);
        assertSocketException("Connection reset", in::read);
    }

    @Test
    void lingeringCloseWaitsForTheDataToLeave() throws Exception {
        int size = 300_000;
        ServerSocket narrow = sockets.unbound();
        narrow.setReceiveBufferSize(4096);
        narrow.bind(new InetSocketAddress(Sockets.LOOPBACK, 0));
        Sockets.Pair pair = sockets.connect(narrow);
        pair.client().setSendBufferSize(size);
        pair.client().setSoLinger(true, 50);
        waitOn(pair.client());
        pair.client().getOutputStream().write(new byte[size / 3]);
        AtomicBoolean reading = new AtomicBoolean();
        Future<byte[]> received = Caller.PLATFORM.start(() -> {
            Thread.sleep(100);
            reading.set(true);
            return pair.peer().getInputStream().readAllBytes();
        });
        pair.client().close();
        assertThat(reading).isTrue();
        assertThat(received.get()).hasSize(size / 3);
    }

    @Test
    void leakedSocketIsClosedByTheCollector() throws IOException {
        Socket watcher = sockets.unconnected();
        watcher.connect(server.getLocalSocketAddress());
        waitOn(server.accept());
        watcher.setSoTimeout(50);
        while (catchThrowable(() -> assertThat(watcher.getInputStream().read()).isEqualTo(-1)) != null) {
            System.gc();
        }
    }
}

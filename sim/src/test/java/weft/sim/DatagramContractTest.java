package weft.sim;

import static java.nio.channels.SelectionKey.OP_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.PortUnreachableException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.NotYetConnectedException;
import java.util.List;
import org.junit.jupiter.api.Test;

class DatagramContractTest extends NioContract {
    private DatagramChannel bound() throws IOException {
        return own(DatagramChannel.open()).bind(ANY_PORT);
    }

    @Test
    void datagramsKeepTheirBoundsAndAreCutToFit() throws Exception {
        DatagramChannel sender = bound();
        DatagramChannel receiver = bound();
        for (String sent : List.of("abcdef", "", "g")) {
            assertThat(sender.send(bytes(sent), receiver.getLocalAddress())).isEqualTo(sent.length());
        }
        for (String expected : List.of("abc", "", "g")) {
            ByteBuffer into = ByteBuffer.allocate(3);
            await(receiver, OP_READ);
            assertThat(receiver.receive(into)).isEqualTo(sender.getLocalAddress());
            assertThat(text(into)).isEqualTo(expected);
        }
        assertThat(receiver.receive(ByteBuffer.allocate(1))).isNull();
        assertThatThrownBy(() -> sender.send(ByteBuffer.allocate(65_508), receiver.getLocalAddress()))
                .isInstanceOf(SocketException.class);
        assertThatThrownBy(() -> own(DatagramChannel.open()).bind(sender.getLocalAddress()))
                .isInstanceOf(BindException.class);
    }

    @Test
    void connectedChannelHearsOnlyItsPeer() throws Exception {
        DatagramChannel channel = bound();
        DatagramChannel peer = bound();
        DatagramChannel stranger = bound();
        assertThatThrownBy(() -> read(channel)).isInstanceOf(NotYetConnectedException.class);
        channel.connect(peer.getLocalAddress());
        stranger.send(bytes("x"), channel.getLocalAddress());
        peer.connect(channel.getLocalAddress()).write(new ByteBuffer[] {bytes("a"), bytes("b")});
        assertThat(read(channel)).isEqualTo("ab");
        assertThatThrownBy(() -> channel.send(bytes("x"), stranger.getLocalAddress()))
                .isInstanceOf(AlreadyConnectedException.class);
        assertThat(channel.disconnect().getRemoteAddress()).isNull();
    }

    @Test
    void connectedChannelLearnsThatNothingListens() throws Exception {
        DatagramChannel channel = bound();
        DatagramChannel deaf = bound().connect(bound().getLocalAddress());
        channel.connect(deaf.getLocalAddress()).write(bytes("a"));
        await(channel, OP_READ);
        assertThatThrownBy(() -> read(channel)).isInstanceOf(PortUnreachableException.class);
        assertThat(read(channel)).isEmpty();
    }

    @Test
    void closeOrInterruptEndsAReceive() throws Exception {
        DatagramChannel first = bound();
        DatagramChannel second = bound();
        Call<SocketAddress> closed = blocked(() -> first.receive(ByteBuffer.allocate(1)));
        Call<SocketAddress> interrupted = blocked(() -> second.receive(ByteBuffer.allocate(1)));
        first.close();
        interrupted.thread().interrupt();
        assertThatThrownBy(closed.result()::get).hasCauseExactlyInstanceOf(AsynchronousCloseException.class);
        assertThatThrownBy(interrupted.result()::get).hasCauseInstanceOf(ClosedByInterruptException.class);
    }

    @Test
    void socketFillsAPacketAgainAndTimesOut() throws Exception {
        DatagramSocket socket = own(new DatagramSocket(ANY_PORT));
        DatagramSocket sender = bound().socket();
        DatagramPacket packet = new DatagramPacket(new byte[10], 1, 4);
        for (int size : List.of(1, 3, 9)) {
            sender.send(new DatagramPacket(new byte[size], size, socket.getLocalSocketAddress()));
            socket.receive(packet);
            assertThat(packet.getLength()).isEqualTo(Math.min(size, 4));
            assertThat(packet.getSocketAddress()).isEqualTo(sender.getLocalSocketAddress());
        }
        socket.setSoTimeout(1);
        assertThatThrownBy(() -> socket.receive(packet)).isInstanceOf(SocketTimeoutException.class);
        assertThatThrownBy(() -> socket.send(new DatagramPacket(new byte[1], 1)))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void socketIgnoresAnInterruptButNotAClose() throws Exception {
        DatagramSocket socket = own(new DatagramSocket(ANY_PORT));
        Call<Boolean> receiver = blocked(() -> {
            socket.receive(new DatagramPacket(new byte[1], 1));
            return Thread.interrupted();
        });
        receiver.thread().interrupt();
        bound().send(bytes("a"), socket.getLocalSocketAddress());
        assertThat(receiver.result().get()).isTrue();
        Call<Boolean> closed = blocked(() -> {
            socket.receive(new DatagramPacket(new byte[1], 1));
            return true;
        });
        socket.close();
        assertThatThrownBy(closed.result()::get).hasCauseInstanceOf(SocketException.class);
        assertThat(socket.getLocalPort()).isEqualTo(-1);
    }
}
